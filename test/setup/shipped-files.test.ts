import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readScript } from "../../src/agent/models/read-script.ts";
import { writeRules } from "../../src/agent/tools/write-rules.ts";
import { writingTools } from "../../src/agent/tools/writing-tools.ts";
import { readBot } from "../../src/files/bot.ts";
import { readWorkflow } from "../../src/files/workflow.ts";
import { PACKAGE, scratch } from "../support/scratch.ts";

const bytes = (path) => readFileSync(join(PACKAGE, path));
const workflow = (name) => readWorkflow(`bots/workflows/${name}.yaml`, bytes(`bots/workflows/${name}.yaml`));
const script = () => readScript("script.yaml", bytes("templates/demo/script.yaml"));

test.for([
  ["project-thinker", false],
  ["project-evaluator", false],
  ["project-worker", true],
])("%s reads without a warning, and its right to write is %s", ([id, writes]) => {
  const { value, problems } = readBot(`bots/${id}.md`, id, bytes(`bots/${id}.md`));
  expect(problems).toEqual([]);
  expect(value.tools.some((name) => /^(write|edit|move|delete)File$/.test(name))).toBe(writes);
});

test.for(["project", "quick"])("the workflow %s reads without a warning", (name) => {
  expect(workflow(name).problems).toEqual([]);
});

test("the demo's script can finish any visit of any task", () => {
  const tasks = [...workflow("project").value.nodes.values()].filter(({ kind }) => kind === "task");
  for (const task of tasks) {
    const entries = script().filter(({ node }) => node === task.id);
    expect(entries.at(-1), task.id).not.toHaveProperty("visit");
    for (const { turns } of entries) {
      const { tool, input } = turns.at(-1);
      const expected = ["finish", Boolean(task.output), task.branches.length > 0];
      expect([tool, Boolean(input.report), Boolean(input.branch)], task.id).toEqual(expected);
    }
  }
});

test("the demo's edits give a feature that works, is tested and is documented", async () => {
  const cwd = scratch();
  cpSync(join(PACKAGE, "templates/demo/files"), cwd, { recursive: true });
  const node = (...args) => execFileSync(process.execPath, args, { cwd, encoding: "utf8" });
  expect(node("--test", "--test-reporter=tap")).toContain("# pass 3");

  const tools = writingTools(cwd, writeRules({ write: undefined, isState: () => false }));
  for (const { tool, input } of script().flatMap(({ turns }) => turns)) {
    const result = await tools.find(({ name }) => name === tool)?.execute(input, new AbortController().signal);
    expect(result?.kind, result?.text).not.toBe("error");
  }

  expect(node("--test", "--test-reporter=tap")).toContain("# pass 6");
  const output = node("src/cli.js", "expenses.csv", "--by-category");
  expect(output).toMatch(/^rent: 850.00\n/);
  expect(readFileSync(join(cwd, "README.md"), "utf8")).toContain(output.replace(/^(?=.)/gm, "    "));
});
