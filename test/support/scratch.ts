import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";

/** The package under test: this checkout, or an unpacked copy named in FORGELINE_PACKAGE. */
export const PACKAGE = process.env.FORGELINE_PACKAGE ?? resolve(import.meta.dirname, "../..");

/** A folder that is removed when the test ends. */
export function scratch() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "forgeline-test-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 10 }));
  return dir;
}

export function writeFiles(dir, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
}

export const GIT_ENV = {
  GIT_CONFIG_GLOBAL: join(import.meta.dirname, "gitconfig"),
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "alice",
  GIT_AUTHOR_EMAIL: "alice@example.com",
  GIT_COMMITTER_NAME: "alice",
  GIT_COMMITTER_EMAIL: "alice@example.com",
};

/** Blocks the process, so it cannot talk to a server that the same test runs. */
export function git(dir, ...args) {
  const env = { PATH: process.env.PATH, ...GIT_ENV };
  return execFileSync("git", args, { cwd: dir, env, encoding: "utf8", stdio: "pipe" }).trimEnd();
}

export function commitFiles(dir, files, message = "Edit") {
  writeFiles(dir, files);
  git(dir, "add", "-A");
  git(dir, "commit", "-q", "--allow-empty", "-m", message);
}

/** A repository on `main` with one commit that holds `files`. */
export function newRepository(files = { "README.md": "# Shop\n" }) {
  const dir = scratch();
  git(dir, "init", "-q", "-b", "main");
  commitFiles(dir, files, "Start");
  return dir;
}
