import { execFileSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { bareRepository } from "../test/doubles/github/bare-repository.ts";
import type { Bench } from "./case.ts";

/** A fresh clone of a repository on this disk, which holds these files. */
export function cloneOf({ dir, env }: Bench, files: Record<string, string>): string {
  const home = mkdtempSync(join(dir, "repository-"));
  const origin = bareRepository(home, "main");
  origin.run("update-ref", "refs/heads/main", origin.commitFiles("alice", undefined, files, "Start"));
  const clone = join(home, "clone");
  execFileSync("git", ["clone", "-q", origin.dir, clone], { env });
  // Git reads again each file that is no older than its index, until something rewrites the index.
  execFileSync("sh", ["-c", "sleep 1 && git update-index --really-refresh --force-write-index"], { cwd: clone, env });
  return clone;
}
