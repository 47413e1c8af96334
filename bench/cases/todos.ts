import { equal, match } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { bareRepository } from "../../test/doubles/github/bare-repository.ts";
import type { Bench, Case } from "../case.ts";
import { history, SMALL } from "../history.ts";
import { runCli } from "../run-cli.ts";

function todoText(index: number): string {
  const keys = [
    `title: Check the totals on page ${index}`,
    `status: ${index % 3 === 0 ? "done" : "open"}`,
    "for: human",
    `priority: ${["high", "medium", "low"][index % 3]}`,
    ...(index % 10 === 1 ? [`after: [todo-${index - 1}]`] : []),
  ];
  return `---\n${keys.join("\n")}\n---\nThe totals on page ${index} differ from the export. Find out which is right.\n`;
}

/** A clone of a small repository with that many todos, all in the inbox. */
async function cloneWith(bench: Bench, count: number): Promise<string> {
  const files = await history(bench, SMALL);
  for (let index = 0; index < count; index++) files[`projects/inbox/todos/todo-${index}.md`] = todoText(index);
  const origin = bareRepository(bench.dir, "main");
  origin.run("update-ref", "refs/heads/main", origin.commitFiles("alice", undefined, files, "Start"));
  const clone = join(bench.dir, "clone");
  execFileSync("git", ["clone", "-q", origin.dir, clone], { env: bench.env });
  return clone;
}

const list = (count: number, cache: "warm" | "cold") => async (bench: Bench) => {
  const clone = await cloneWith(bench, count);
  return async () => {
    if (cache === "cold") rmSync(join(clone, ".git/forgeline"), { recursive: true, force: true });
    const { ms, stdout } = await runCli(bench, clone, "todo", "list", "--json", "--project", "inbox");
    equal(JSON.parse(stdout).todos.length, count);
    return { ms };
  };
};

const add = (expected: RegExp, flags: string[]) => async (bench: Bench) => {
  const clone = await cloneWith(bench, 10_000);
  return async () => {
    const { ms, stdout } = await runCli(bench, clone, "todo", "add", "Call the bank", "--for", "human", ...flags);
    match(stdout, expected);
    return { ms };
  };
};

async function board(bench: Bench) {
  const clone = await cloneWith(bench, 10_000);
  return async () => {
    const { ms, stdout } = await runCli(bench, clone, "board", "--json");
    const page = readFileSync(JSON.parse(stdout).file, "utf8");
    match(page, /Check the totals on page 9999/);
    return { ms, note: `a page of ${(page.length / 1e6).toFixed(1)} MB` };
  };
}

export default [
  { name: "`todo list --json`, 1,000, warm", aim: 3, prepare: list(1000, "warm") },
  { name: "`todo list --json`, 1,000, cold", prepare: list(1000, "cold") },
  { name: "`todo list --json`, 10,000, warm", aim: 8, prepare: list(10_000, "warm") },
  { name: "`todo list --json`, 10,000, cold", aim: 22, prepare: list(10_000, "cold") },
  { name: "`todo add`, 10,000, committed", aim: 5, prepare: add(/Committed to/, ["--local"]) },
  { name: "`todo add`, 10,000, pushed", aim: 8, prepare: add(/Pushed to/, []) },
  { name: "`board`, 10,000 todos", prepare: board },
] satisfies Case[];
