import { match } from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Bench, Case } from "../case.ts";
import { cloneOf } from "../clone-of.ts";
import { history, LARGE, type Size, SMALL } from "../history.ts";
import { backlog } from "../peers/backlog.ts";
import { runCli } from "../run-cli.ts";

const printing = (expected: RegExp, bench: Bench, cwd: string, command: string) => async () => {
  const { ms, stdout } = await runCli(bench, cwd, command);
  match(stdout, expected);
  return { ms };
};

/** In a clone, with one more project that waits at its plan's approval. */
const inClone = (size: Size, command: string, expected: RegExp) => async (bench: Bench) => {
  const clone = cloneOf(bench, await history(bench, size));
  await runCli(bench, clone, "project", "new", "Show spending by category");
  await runCli(bench, clone, "run");
  return printing(expected, bench, clone, command);
};

const status = (size: Size) => inClone(size, "status", /Approve the plan/);
const firstStatus = async (bench: Bench) => {
  const XDG_CACHE_HOME = join(bench.dir, "cache");
  const sample = await status(SMALL)({ ...bench, env: { ...bench.env, XDG_CACHE_HOME } });
  return () => {
    rmSync(XDG_CACHE_HOME, { recursive: true, force: true });
    return sample();
  };
};
const board = (size: Size) => inClone(size, "board", /Wrote the board/);

export default [
  {
    name: "`--version`",
    aim: 1.3,
    prepare: async (bench) => printing(/^\d+\./, bench, bench.dir, "--version"),
    peer: backlog(0, () => ["--version"], /^\d+\./),
  },
  {
    name: "`status`, small",
    aim: 2,
    prepare: status(SMALL),
    peer: backlog(25, () => ["task", "list", "--plain"], /TASK-25/),
  },
  { name: "`status`, small, with no bytecode yet", prepare: firstStatus },
  { name: "`status`, large", prepare: status(LARGE) },
  { name: "`board`, small", prepare: board(SMALL) },
  { name: "`board`, large", prepare: board(LARGE) },
] satisfies Case[];
