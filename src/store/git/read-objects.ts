import type { ChangedFile, Listing } from "../../core/git-terms.ts";
import { pathScope } from "./path-scope.ts";
import { excluding, narrowedTo } from "./pathspecs.ts";
import { fields, type Git, runGit } from "./run-git.ts";

export interface TreeEntry {
  mode: string;
  id: string;
  path: string;
}

export interface Listed {
  files: Listing;
  executables: string[];
}

export const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

export const EXECUTABLE = "100755";

export const isRegular = (mode: string) => mode.startsWith("100");

/** Every entry of the tree, or at least those at or below `paths`. */
export async function treeEntries(
  git: Git,
  tree: string,
  { paths = [], encoding }: { paths?: string[]; encoding?: BufferEncoding },
): Promise<TreeEntry[]> {
  const output = await runGit(git, ["ls-tree", "-r", "-z", "--full-tree", tree, ...narrowedTo(paths)]);
  return fields(output, encoding).map((line) => {
    const tab = line.indexOf("\t");
    return { mode: line.slice(0, 6), id: line.slice(tab - 40, tab), path: line.slice(tab + 1) };
  });
}

export async function listCommit(git: Git, commit: string, paths: string[], skip?: string[]): Promise<Listed> {
  const inScope = pathScope(paths, skip);
  const [files, executables] = [new Map<string, string>(), [] as string[]];
  // Unlike ls-tree, a diff can be kept out of a folder, so a long archive costs a tick nothing.
  const args = ["diff-tree", "-r", "-z", "--no-renames", EMPTY_TREE, commit, ...narrowedTo(paths), ...excluding(skip)];
  const output = fields(await runGit(git, args));
  // Each file has two fields: ":000000 <mode> <no id> <id> A", and its path.
  for (let at = 0; at < output.length; at += 2) {
    const entry = output[at] as string;
    const path = output[at + 1] as string;
    if (!entry.startsWith("100", 8) || !inScope(path)) continue;
    files.set(path, entry.slice(56, 96));
    if (entry.startsWith(EXECUTABLE, 8)) executables.push(path);
  }
  return { files, executables };
}

/** The contents of those blobs that the repository holds. */
export async function heldBlobs(git: Git, ids: string[]): Promise<Map<string, Buffer>> {
  const blobs = new Map<string, Buffer>();
  if (ids.length === 0) return blobs;
  const output = await runGit(git, ["cat-file", "--batch", "--buffer"], `${ids.join("\n")}\n`);
  for (let at = 0; at < output.length;) {
    const start = output.indexOf("\n", at) + 1;
    const [id = "", , size] = output.toString("latin1", at, start - 1).split(" ");
    if (size) blobs.set(id, output.subarray(start, start + Number(size)));
    at = size ? start + Number(size) + 1 : start;
  }
  return blobs;
}

/** Compares trees alone, so it needs no blob. */
export async function changedFiles(git: Git, from: string, to: string): Promise<ChangedFile[]> {
  const output = await runGit(git, ["diff-tree", "-r", "-z", "--name-status", "--no-renames", from, to]);
  return [...output.toString().matchAll(/(\w)\0([^\0]+)\0/g)].map(([, status, path = ""]) => ({
    path,
    change: status === "A" ? "added" : status === "D" ? "deleted" : "modified",
  }));
}
