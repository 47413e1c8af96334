import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MAX_REQUEST_BYTES } from "../../src/agent/engines/job-server.ts";
import { MAX_RESULT_CHARACTERS } from "../../src/agent/loop/history.ts";
import { MOST_FRAGMENTS } from "../../src/agent/prompt/fragments.ts";
import { MOST_REPORT } from "../../src/agent/tools/finish.ts";
import { MAX_FILE_BYTES as TOOL_FILE_BYTES } from "../../src/agent/tools/locate.ts";
import { MAX_REPORT_BYTES } from "../../src/core/report-limit.ts";
import { MOST_SCHEDULES } from "../../src/core/schedules/why-not-changed.ts";
import { MOST_MESSAGE } from "../../src/engine/operations/spawn.ts";
import { MOST_GOAL } from "../../src/engine/operations/start-project.ts";
import { MOST_RESULT } from "../../src/engine/operations/steps.ts";
import { MOST_BODY } from "../../src/engine/operations/todos.ts";
import { MOST_PROBLEMS } from "../../src/files/check.ts";
import { readFile } from "../../src/files/read-file.ts";
import { MOST_ITEMS } from "../../src/files/scalars.ts";
import { MOST_TASK } from "../../src/files/schedule.ts";
import { MAX_DEPTH, MAX_TOKENS } from "../../src/files/syntax/parse-yaml.ts";
import { MAX_FILE_BYTES } from "../../src/files/syntax/split-document.ts";
import { MAX_EXPANDED_SIZE } from "../../src/files/syntax/yaml-data.ts";
import { MAX_NODES } from "../../src/files/workflow.ts";
import { MOST_WORDS } from "../../src/github/text/read-command.ts";
import { MOST_BYTES as MCP_BYTES } from "../../src/mcp/tools.ts";
import { DEFAULT_MAX_OUTPUT } from "../../src/sandbox/supervise.ts";
import { MOST_BYTES as SERVER_BYTES } from "../../src/server/app.ts";
import { cliIn } from "../support/cli.ts";
import { newRepository } from "../support/scratch.ts";
import { bytes, said } from "./world.ts";

const times = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join("");

test("the table of limits gives the code's own numbers", () => {
  const [, table] = readFileSync(join(import.meta.dirname, "../../docs/files.md"), "utf8").split("## Limits");
  const rows = [...table.matchAll(/^\| (.+?) +\| +([\d,]+) \|/gm)];
  expect(Object.fromEntries(rows.map(([, what, limit]) => [what, Number(limit.replaceAll(",", ""))]))).toEqual({
    "Bytes in a file above, a fragment or `AGENTS.md`": MAX_FILE_BYTES,
    "Bytes in a report": MAX_REPORT_BYTES,
    "Characters in the report that a bot hands in": MOST_REPORT,
    "Levels of YAML nesting": MAX_DEPTH,
    "YAML tokens in a file, about seven for each `key: value`": MAX_TOKENS,
    "Characters that aliases expand to, with 32 for each value": MAX_EXPANDED_SIZE,
    "Items in a list of names": MOST_ITEMS,
    "Nodes in a workflow": MAX_NODES,
    "Fragments that a bot includes, in all": MOST_FRAGMENTS,
    Schedules: MOST_SCHEDULES,
    "Problems reported in a file's own text": MOST_PROBLEMS,
    "Characters in a goal": MOST_GOAL,
    "Characters in a spawn's message": MOST_MESSAGE,
    "Characters in the body given to `todo add`": MOST_BODY,
    "Characters in a schedule's task": MOST_TASK,
    "Characters in a step's result": MOST_RESULT,
    "Characters after a comment's command": MOST_WORDS,
    "Characters in an answer from the terminal": MOST_WORDS,
    "Bytes in a request to `forgeline serve`": SERVER_BYTES,
    "Bytes in a value given to an MCP tool": MCP_BYTES,
    "Bytes in a coding engine's request": MAX_REQUEST_BYTES,
    "Bytes in a file that a bot's tools read": TOOL_FILE_BYTES,
    "Characters of a command's output": DEFAULT_MAX_OUTPUT,
    "Characters of a tool's result": MAX_RESULT_CHARACTERS,
  });
});

test.each([
  ["bytes", MAX_FILE_BYTES, "todo", (count) => "x".repeat(count)],
  ["levels", MAX_DEPTH, "todo", (count) => `---\na: ${"[".repeat(count)}b${"]".repeat(count)}\n---\n`],
  ["items", MOST_ITEMS, "todo", (count) => `---\nafter: ${"a,".repeat(count)}\n---\n`],
  ["schedules", MOST_SCHEDULES, "settings", (count) => `schedules:\n${times(count, schedule)}`],
])("as many %s as the limit are read, and one more is not", (_, limit, kind, textOf) => {
  const counts = [limit, limit + 1].map(
    (count) => readFile(kind, "a/todos/b.md", bytes(textOf(count))).problems.length,
  );
  expect(counts).toEqual([0, 1]);
});

function schedule(index: number) {
  return `- {id: s${index},cron: "@daily",task: a}\n`;
}

test("warnings never crowd out an error", () => {
  const text = `${times(200, (index) => `other${index}: a\n`)}start: a\nnodes:\n  a: { task: Go., next: b }\n`;
  const lines = said(readFile("workflow", "a.yaml", bytes(text)));
  expect(lines).toHaveLength(MOST_PROBLEMS + 1);
  expect(lines.slice(-2)).toEqual([expect.stringMatching(/no node "b"/), expect.stringMatching(/more than 100/)]);
});

test("under a 512 MB heap, what is past a limit is refused by name, and the rest is read", async () => {
  const matter = (front: string) => `---\n${front}\n---\nText.\n`;
  const includes = (level: string) => matter(`include: ${times(20, (index) => `${level}${index},`)}`);
  const refused = {
    "AGENTS.md": ["x".repeat(2_000_000), "1 MiB"],
    "bots/deep.md": [matter(`a: ${"[".repeat(500_000)}`), "50 levels"],
    "bots/wide.md": [includes("a"), "100 fragments"],
    "bots/workflows/aliases.yaml": [
      `k0: &k0 x\n${times(40, (n) => `k${n + 1}: &k${n + 1} [*k${n}, *k${n}]\n`)}`,
      "2 MiB",
    ],
    "bots/workflows/nodes.yaml": [`start: n0\nnodes:\n${times(501, (n) => `  n${n}: { terminal: true }\n`)}`, "500"],
    "projects/inbox/todos/faults.md": [matter(`a: [${",".repeat(500_000)}]`), "200,000 tokens"],
    "projects/inbox/todos/huge.md": ["x".repeat(20_000_000), "1 MiB"],
    "projects/inbox/todos/items.md": [matter(`after: ${"a,".repeat(500_000)}`), "10,000 items"],
  };
  const fragments = Array.from({ length: 20 }, (_, index) => [
    [`bots/prompts/a${index}.md`, includes("b")],
    [`bots/prompts/b${index}.md`, "Text."],
  ]);
  const dir = newRepository({
    ...Object.fromEntries([...Object.entries(refused).map(([path, [text]]) => [path, text]), ...fragments.flat()]),
    "projects/inbox/todos/fine.md": "Fine.\n",
  });
  const cli = cliIn(dir, { NODE_OPTIONS: "--max-old-space-size=512" });
  expect((await cli.json("validate")).findings).toMatchObject(
    Object.entries(refused).map(([file, [, words]]) => ({ file, message: expect.stringContaining(words) })),
  );
  expect((await cli.json("todo", "list")).todos).toMatchObject([{ title: "Fine." }]);

  // The input never ends, so only a reader that stops at the limit can answer.
  const piped = await cli.run(["flow", "advance"], {
    input: new Promise(() => {}),
    onStart: ({ stdin }) => void stdin.on("error", () => {}).write("x".repeat(2 * MOST_RESULT)),
  });
  expect(piped).toMatchObject({ code: 1, stderr: expect.stringContaining("1,000,000 characters") });
});
