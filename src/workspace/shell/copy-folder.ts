import { execFile } from "node:child_process";
import { mkdir } from "node:fs/promises";
import { promisify } from "node:util";

const run = promisify(execFile);

/** Copies links as links, and keeps times. `to` must hold nothing that a command wrote. */
export async function copyFolder(from: string, to: string): Promise<void> {
  await mkdir(to, { recursive: true });
  // Node's own copy is many times slower on a folder such as node_modules.
  await run("/bin/cp", ["-RPp", "--", `${from}/.`, to]);
}

/** Unlike a rename, it crosses file systems. */
export async function moveFolder(from: string, to: string): Promise<void> {
  await run("/bin/mv", ["--", from, to]);
}
