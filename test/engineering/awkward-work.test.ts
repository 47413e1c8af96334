import { expect, test } from "vitest";
import { readSteps } from "../../src/core/todos/read-steps.ts";
import { call, finish, GREET, newSquad } from "../support/cli.ts";

const BUILD_THEN = (nodes) =>
  `name: project\nstart: build\nnodes:\n  build: { bot: worker, task: Build., next: then }\n${nodes}\n  done: { terminal: true }\n`;
const SHIPPED = BUILD_THEN("  then: { gate: pr, task: Merge, next: done, on_changes: build }");
const DUMMY = ["xoxb", "1234567890", "1234567890", "abcdefghijklmnopqrstuvwx"].join("-");
const turns =
  (...answers) =>
  ({ turn }) =>
    answers[turn] ?? finish({ outcome: "blocked" });

test.each([
  ["a heading", "## Notes\n"],
  ["a nested code block", "```md\n```js\n```\n```\n"],
])("a step that %s would hide is refused, not left out", (_, between) => {
  expect(readSteps(`## Steps\n### 1. One\n${between}### 2. Two\n`)).toMatchObject({
    problem: expect.stringContaining("Step 2"),
  });
});

test("a step's code and prose do not change the list or what it comes after", () => {
  const { steps } = readSteps(
    "## Steps\n### 1. One\n    ```sh\n# a comment\n    ```\n### 2. Two\nAfter: 1\nRename it.\n**After:**\n- After: `bar()`\n## Risks\n### 1. None",
  );
  expect(steps.map(({ after }) => after)).toEqual([[], [1]]);
  expect(steps[1].body).toContain("bar()");
});

test("a bot cannot write the mask over text that was hidden from it", async () => {
  const squad = await newSquad({
    workflow: SHIPPED,
    files: { ...GREET, "a.js": `token = "${DUMMY}";\n`, "bots/worker.md": "---\ntools: [files]\n---\nWork.\n" },
    reply: turns(call("writeFile", { path: "a.js", content: 'token = "[redacted]";\n' }), finish()),
  });
  await squad.run(["run"]);
  expect(squad.model.requests.at(-1).results.at(-1)).toContain("a.js had text that was hidden from you");
  expect(squad.git("branch", "--list", "forgeline/*")).toBe("");
});

test("a file with a key's shape in it can be moved, beside a binary one", async () => {
  const squad = await newSquad({
    workflow: SHIPPED,
    files: { ...GREET, "a.js": `token = "${DUMMY}";\n`, "bots/worker.md": "---\ntools: [files]\n---\nWork.\n" },
    reply: turns(
      call("moveFile", { from: "a.js", to: "b.js" }),
      call("writeFile", { path: "c.bin", content: "\0" }),
      finish(),
    ),
  });
  await squad.run(["run"]);
  expect(squad.git("show", "forgeline/greet:b.js")).toContain(DUMMY);
});

test("a conflict that no marker can show stops for a person", async () => {
  let jobs = 0;
  const squad = await newSquad({
    workflow: SHIPPED,
    files: { ...GREET, "logo.bin": "\0a" },
    reply: ({ turn }) =>
      turn === 0 && ++jobs === 1 ? call("writeFile", { path: "logo.bin", content: "\0bot" }) : finish(),
  });
  await squad.run(["run"]);
  squad.commit({ "logo.bin": "\0teammate" });
  expect((await squad.json("run")).gates).toMatchObject([
    { reason: "blocked", summary: expect.stringContaining("logo.bin") },
  ]);
});

test("a check that fails again on the same files opens a gate in place of another round", async () => {
  const squad = await newSquad({
    workflow: BUILD_THEN(
      "  then: { run: { setting: check }, branches: [{ exit_code: 0, next: done }, { exit_code: failure, next: build }] }",
    ),
    settings: "setup: exit 7\ncheck: echo fine\nsandbox: none",
    files: GREET,
    reply: () => finish(),
  });
  expect((await squad.json("run")).gates).toMatchObject([{ title: "Stuck at then", reports: [{ name: "then.md" }] }]);
  expect(squad.jobsSeen("build")).toHaveLength(2);
});
