import { spawnSync } from "node:child_process";
import { Failure } from "../core/failure.ts";

/** Runs git for an answer: a non-zero exit, or 15 seconds of silence from a remote, is a "no". */
export function runGit(root: string, args: string[], input = ""): { ok: boolean; output: string; error: string } {
  const env = { ...process.env, GIT_TERMINAL_PROMPT: "0" };
  const run = spawnSync("git", ["-C", root, ...args], { input, env, encoding: "utf8", timeout: 15_000 });
  if (!run.pid) throw new Failure("Could not start git. Install it, then run init again.");
  return { ok: run.status === 0, output: run.stdout, error: run.stderr.trim() };
}
