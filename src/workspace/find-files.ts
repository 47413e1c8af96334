import { readdir, rm } from "node:fs/promises";
import { Failure } from "../core/failure.ts";
import type { TreeEntry } from "../store/git/read-objects.ts";
import { fields, type Git, tryGit } from "../store/git/run-git.ts";

/** Paths are held one character to a byte, since a file's name need not be UTF-8. */
export const BYTES = "latin1";

export const onDisk = (dir: string, path: string) => Buffer.concat([Buffer.from(`${dir}/`), Buffer.from(path, BYTES)]);

export const pathList = (paths: string[]) => Buffer.from(paths.map((path) => `${path}\0`).join(""), BYTES);

/**
 * The files and links in `dir` that are tracked, or new and not ignored. Git's own search enters a nested repository,
 * and runs what its configuration says. Here such a folder is a plain one, whose `.git` is passed over.
 */
export async function findFiles(git: Git, dir: string, tracked: TreeEntry[], skip: Set<string>): Promise<string[]> {
  const submodules = new Set(tracked.filter(({ mode }) => mode === "160000").map(({ path }) => path));
  const known = withFolders(tracked.map(({ path }) => path));

  const files: string[] = [];
  // One depth at a time, so that an ignored folder is never entered.
  for (let folders = [""]; folders.length > 0;) {
    const children = (await Promise.all(folders.map((folder) => childrenOf(dir, folder)))).flat();
    const ignored = await findIgnored(
      git,
      children.filter((path) => !known.has(path)),
    );
    const kept = children.filter((path) => !ignored.has(bare(path)) && !submodules.has(bare(path)));
    folders = kept.filter((path) => path.endsWith("/") && !skip.has(path));
    for (const path of kept) if (!path.endsWith("/")) files.push(path);
  }
  return files.sort();
}

/** The topmost files and folders in `dir` that are none of these files, and hold none of them. */
export async function findOthers(dir: string, files: string[]): Promise<string[]> {
  const known = withFolders(files);
  async function search(folder: string): Promise<string[]> {
    const children = await childrenOf(dir, folder);
    const within = await Promise.all(children.filter((path) => known.has(path) && path.endsWith("/")).map(search));
    return [...children.filter((path) => !known.has(path)), ...within.flat()];
  }
  return search("");
}

export const foldersOf = (path: string) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));

export const withFolders = (files: string[]) => new Set([...files, ...files.flatMap(foldersOf)]);

export const bare = (path: string) => path.replace(/\/$/, "");

/** A folder's path ends with a slash. */
async function childrenOf(dir: string, folder: string): Promise<string[]> {
  const children: string[] = [];
  for (const entry of await readdir(onDisk(dir, folder), { withFileTypes: true, encoding: BYTES })) {
    const path = folder + entry.name;
    if (entry.name.toLowerCase() === ".git") continue;
    if (entry.isDirectory()) children.push(`${path}/`);
    else if (entry.isFile() || entry.isSymbolicLink()) children.push(path);
    // Git would wait for ever on a pipe by one of these names.
    else if (/^\.git(ignore|attributes)$/i.test(entry.name)) await rm(onDisk(dir, path));
  }
  return children;
}

async function findIgnored(git: Git, paths: string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  // The prefix keeps a leading colon from being read as pathspec magic.
  const input = pathList(paths.map((path) => `./${bare(path)}`));
  const { code, stdout, stderr } = await tryGit(git, ["check-ignore", "--no-index", "-z", "--stdin"], input);
  if (code > 1) throw new Failure(`git check-ignore failed: ${stderr}`);
  return new Set(fields(stdout, BYTES).map((path) => path.slice(2)));
}
