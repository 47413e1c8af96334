import { equal } from "node:assert/strict";
import { spawn } from "node:child_process";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { Bench } from "./case.ts";
import { timeOf } from "./time-of.mjs";

export async function runCli({ packageDir, env }: Bench, cwd: string, ...args: string[]) {
  const child = spawn(process.execPath, [join(packageDir, "dist/cli.js"), ...args], { cwd, env });
  const [ms, stdout, stderr] = await Promise.all([timeOf(child), text(child.stdout), text(child.stderr)]);
  equal(child.exitCode, 0, stdout + stderr);
  return { ms, stdout };
}
