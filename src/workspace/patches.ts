import { isUtf8 } from "node:buffer";
import { literally } from "../store/git/pathspecs.ts";
import { configured, type Git, runGit } from "../store/git/run-git.ts";

const DIFF = ["diff-tree", "-r", "-p", "--no-ext-diff", "--no-textconv"];

/** For a reader: renames are found, and binary files are only named. */
export async function readableDiff(git: Git, from: string, to: string, paths: string[] = []): Promise<string> {
  const plainNames = configured(git, [["core.quotePath", "false"]]);
  return (await runGit(plainNames, [...DIFF, "-M", from, to, "--", ...literally(paths)])).toString();
}

/** For `git apply`, byte for byte. */
export async function exactPatch(git: Git, from: string, to: string): Promise<string> {
  const args = [...DIFF, "--binary", from, to];
  const patch = await runGit(git, args);
  if (isUtf8(patch)) return patch.toString();
  // A string cannot carry text in another encoding, so every file goes as binary.
  return (await runGit(configured(git, [["diff.default.binary", "true"]]), args)).toString();
}
