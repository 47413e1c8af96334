import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { moduleTools } from "../../src/agent/extensions/module-tools.ts";
import { readScript } from "../../src/agent/models/read-script.ts";
import { readCommandLine } from "../../src/cli/read-command-line.ts";
import { COMMANDS } from "../../src/cli/tables/all-commands.ts";
import { readSteps } from "../../src/core/todos/read-steps.ts";
import { wantsTracing } from "../../src/engine/tracing/read-collector.ts";
import { readFile } from "../../src/files/read-file.ts";
import { openSquad } from "../../src/index.ts";
import { schemaLine } from "../../src/setup/shipped-files.ts";
import { newRepository, scratch } from "../support/scratch.ts";
import { nodesOf, ROOT } from "./pages.ts";

const reads = (kind) => (text, file) => expect(readFile(kind, file, Buffer.from(text)).problems).toEqual([]);

async function loadsTool(text, file) {
  const dir = scratch();
  writeFileSync(join(dir, basename(file).replace(".js", ".mjs")), text);
  const request = { bot: { id: "any" }, rootDir: dir, signal: new AbortController().signal, warn: expect.unreachable };
  expect(await moduleTools(dir, ["get_price"], request)).toHaveLength(1);
}

/** By what an example's fence says after its language. */
const READERS = [
  [/^forgeline\.yml$/, reads("settings")],
  [/^bots\/workflows\//, reads("workflow")],
  [/^bots\/tools\//, loadsTool],
  [/^bots\/.*\.md$/, reads("bot")],
  [/\/project\.md$/, reads("project")],
  [/\/todos\//, reads("todo")],
  [/script\.yaml$/, (text, file) => expect(readScript(file, Buffer.from(text))).not.toEqual([])],
  [/^plan\.md$/, (text) => expect(readSteps(text).steps.map(({ after }) => after)).toEqual([[], [], [1, 2]])],
  [/^env$/, (text) => expect(wantsTracing(parse(text))).toBe(true)],
  [/^comment$/, (text) => expect(text).toBe(schemaLine("bots/workflows/own.yaml", "workflow").trim())],
];

const FILES = nodesOf("code").filter(({ lang, meta, value }) => meta || lang === "yaml" || value.startsWith("---"));

test.for(FILES)("the example $meta in $page is read with no problem", async ({ meta, value }) => {
  const [, check] = READERS.find(([pattern]) => pattern.test(meta)) ?? [];
  expect(check, "Name the example's file after its language.").toBeDefined();
  await check(value, meta);
});

/** A shell's words, up to the end of the first command. A `<placeholder>` is one word. */
function wordsOf(line: string): string[] {
  const words = line.match(/"[^"]*"|<[^>]+>|[#&|>)]|[^\s)]+/g);
  const end = words.findIndex((word) => /^[#&|>)]$/.test(word));
  return words.slice(0, end < 0 ? undefined : end).map((word) => word.replace(/^"|"$/g, ""));
}

function refusalOf(line: string): string | undefined {
  try {
    readCommandLine(wordsOf(line));
  } catch (error) {
    return `${line}: ${error.message}`;
  }
}

const CALL = /(?<=(?:^|[ (])(?:forgeline|npx (?:--yes )?<git address>) )[a-z-][^\n]*/gm;

test("the CLI takes every command line in a block", () => {
  const lines = nodesOf("code")
    .filter(({ lang, value }) => lang === "sh" || value.startsWith("$ "))
    .flatMap(({ value }) => value.replace("mcp add forgeline", "").match(CALL) ?? []);
  expect(lines.length).toBeGreaterThan(50);
  expect(lines.map(refusalOf).filter(Boolean)).toEqual([]);
});

test("every command and option that the text names exists", () => {
  const isCall = (value) => COMMANDS.some(({ name }) => value.startsWith(`${name} `));
  const lines = nodesOf("inlineCode")
    .filter(({ page }) => page !== "docs/commands.md")
    .flatMap(({ value }) => value.match(CALL) ?? (isCall(value) ? value.replace(/[[\]]/g, "") : []));
  expect(lines.length).toBeGreaterThan(50);
  // A sentence may name a command or an option without its values.
  expect(lines.map(refusalOf).filter((refusal) => refusal && !/> is missing\.|needs a value\./.test(refusal))).toEqual(
    [],
  );
});

test("the library's example of operations takes a project through its gate", async () => {
  const rootDir = newRepository({
    "forgeline.yml": "",
    "bots/project-worker.md": "You do the work.\n",
    "bots/workflows/project.yaml": "start: ok\nnodes:\n  ok: { gate: issue }\n",
  });
  const { value } = nodesOf("code").find(({ value }) => value.startsWith("import { openSquad }"));
  const file = join(scratch(), "example.mjs");
  const paths = { '"forgeline"': join(ROOT, "src/index.ts"), '"."': rootDir };
  writeFileSync(
    file,
    value.replace(/"forgeline"|"\."/g, (word) => JSON.stringify(paths[word])),
  );

  await import(file);
  const { projects } = await (await openSquad({ rootDir })).status();
  expect(projects).toMatchObject([{ id: "export", status: "done" }]);
});
