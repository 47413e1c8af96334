import type { Stats } from "node:fs";
import { lstat, readFile, realpath } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { isInGitDirectory } from "./write-rules.ts";

export const MAX_FILE_BYTES = 10_000_000;

/** Where a path that a bot gave really leads. */
export interface Place {
  /** Relative to the worktree, as it was asked for. */
  asked: string;
  /** Relative to the worktree, with links followed. */
  path: string;
  absolute: string;
  /** Left out, nothing is there. */
  stats?: Stats;
}

/** Throws for a path that leaves the worktree. With `keep`, a link at the path's end is itself the place. */
export async function locate(root: string, given: string, lastLink: "follow" | "keep" = "follow"): Promise<Place> {
  const within = (absolute: string) => {
    const path = relative(root, absolute).split(sep).join("/");
    if (path.split("/")[0] === "..") throw new Error(`${given} is outside the repository. Give a path from its root.`);
    if (isInGitDirectory(path)) throw new Error(`${given} is in .git, which is closed to bots.`);
    return path;
  };
  const follow = async (path: string): Promise<string> => {
    if (!(await statsOf(path))) return join(await follow(dirname(path)), basename(path));
    return realpath(path).catch(() => Promise.reject(new Error(`${given} goes through a link that leads nowhere.`)));
  };

  const target = resolve(root, given);
  const asked = within(target);
  const absolute = lastLink === "keep" ? join(await follow(dirname(target)), basename(target)) : await follow(target);
  return { asked, path: within(absolute), absolute, stats: await statsOf(absolute) };
}

/** Opening a pipe or a device could block for ever. */
export function requireFile({ asked, stats }: Place): void {
  if (!stats) throw new Error(`${asked} does not exist. listFiles shows what does.`);
  if (stats.isDirectory()) throw new Error(`${asked || "."} is a folder. Name one file.`);
  if (!stats.isFile()) throw new Error(`${asked} is not a regular file.`);
}

export async function readBytes(place: Place): Promise<Buffer> {
  requireFile(place);
  if ((place.stats?.size ?? 0) > MAX_FILE_BYTES) throw new Error(`${place.asked} is over 10 MB, too large to open.`);
  const bytes = await readFile(place.absolute);
  if (bytes.includes(0)) throw new Error(`${place.asked} is a binary file.`);
  return bytes;
}

function statsOf(path: string): Promise<Stats | undefined> {
  return lstat(path).catch(() => undefined);
}
