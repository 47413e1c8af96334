import { match } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { bareRepository } from "../../test/doubles/github/bare-repository.ts";
import type { Bench, Case } from "../case.ts";
import { history, LARGE, type Size, SMALL } from "../history.ts";
import { runCli } from "../run-cli.ts";

const printing = (expected: RegExp, bench: Bench, cwd: string, command: string) => async () => {
  const { ms, stdout } = await runCli(bench, cwd, command);
  match(stdout, expected);
  return { ms };
};

/** In a clone, with one more project that waits at its plan's approval. */
const inClone = (size: Size, command: string, expected: RegExp) => async (bench: Bench) => {
  const origin = bareRepository(bench.dir, "main");
  origin.run(
    "update-ref",
    "refs/heads/main",
    origin.commitFiles("alice", undefined, await history(bench, size), "Start"),
  );
  const clone = join(bench.dir, "clone");
  execFileSync("git", ["clone", "-q", origin.dir, clone], { env: bench.env });
  await runCli(bench, clone, "project", "new", "Show spending by category");
  await runCli(bench, clone, "run");
  return printing(expected, bench, clone, command);
};

const status = (size: Size) => inClone(size, "status", /Approve the plan/);
const board = (size: Size) => inClone(size, "board", /Wrote the board/);

export default [
  { name: "`--version`", aim: 1.3, prepare: async (bench) => printing(/^\d+\./, bench, bench.dir, "--version") },
  { name: "`status`, small", aim: 2, prepare: status(SMALL) },
  { name: "`status`, large", prepare: status(LARGE) },
  { name: "`board`, small", prepare: board(SMALL) },
  { name: "`board`, large", prepare: board(LARGE) },
] satisfies Case[];
