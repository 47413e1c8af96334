import { equal } from "node:assert/strict";
import { spawn } from "node:child_process";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { Bench } from "./case.ts";
import { timeOf } from "./time-of.mjs";

export const cliOf = ({ packageDir }: Bench) => [process.execPath, join(packageDir, "dist/cli.js")];

export async function runProgram({ env }: Bench, cwd: string, [program = "", ...args]: string[]) {
  const child = spawn(program, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
  const [ms, stdout, stderr] = await Promise.all([timeOf(child), text(child.stdout), text(child.stderr)]);
  return { ms, stdout, stderr, code: child.exitCode };
}

/** As `runProgram`, but a failure throws. */
export async function runWell(bench: Bench, cwd: string, command: string[]) {
  const run = await runProgram(bench, cwd, command);
  equal(run.code, 0, run.stdout + run.stderr);
  return run;
}

export const runCli = (bench: Bench, cwd: string, ...args: string[]) => runWell(bench, cwd, [...cliOf(bench), ...args]);
