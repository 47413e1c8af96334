import { readFileSync } from "node:fs";
import * as fs from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { Failure } from "../../core/failure.ts";
import { realPath } from "../../sandbox/paths.ts";
import { removeFolder } from "../../sandbox/remove-folder.ts";
import { createSecretFilter } from "../../secrets/create-filter.ts";
import { spellingsOf } from "../../secrets/own-secrets.ts";
import { BYTES, onDisk, withFolders } from "../find-files.ts";
import type { Worktree } from "../workspaces.ts";
import { copyFolder } from "./copy-folder.ts";
import { fewOf } from "./describe-run.ts";
import { searchFolder } from "./search-folder.ts";

/** What a `setup` made is a folder of `work`, `cache` and `home`, and this. */
export interface SetupResult {
  /** The names of the temporary folders that it ran in. */
  places: string[];
  /** The files and links that name one of those, as a Python environment or pnpm's shims do. */
  naming: string[];
  /** What it left in the worktree. */
  products: string[];
  /** The blobs that it ran on, by path. */
  sources: [string, string][];
  manifests: string;
  cacheKey: string;
}

const NOTE = "result.json";

export const readResult = (folder: string): SetupResult => JSON.parse(readFileSync(join(folder, NOTE), "utf8"));

/** Names rather than paths, since Yarn points from the worktree to its cache by a relative path. */
const placesOf = (worktree: Worktree, station: string) => [basename(dirname(worktree.dir)), basename(station)];

const hasNoLinkAbove = (path: string) => realPath(dirname(path)) === dirname(path);

/** Gathers in the station's folder all that `setup` made. It refuses if one of the secrets is among it. */
export async function packResult(
  worktree: Worktree,
  station: string,
  { secrets, ...keys }: Pick<SetupResult, "manifests" | "cacheKey"> & { secrets: string[] },
): Promise<void> {
  const products: string[] = [];
  for (const path of await worktree.leftovers()) {
    const [from, to] = [join(worktree.dir, path), join(station, "work", path)];
    if (!hasNoLinkAbove(from) || !(await fs.lstat(from).catch(() => false))) continue;
    await fs.mkdir(dirname(to), { recursive: true });
    await fs.rename(from, to);
    products.push(path);
  }

  const filter = createSecretFilter({}, secrets);
  const leaks = await searchFolder(station, filter.values.flatMap(spellingsOf));
  if (leaks.length > 0) {
    throw new Failure(
      `setup left one of its secrets in ${filter.mask(fewOf(leaks.map((path) => path.replace(/^work\//, ""))))}, ` +
        "where a bot could read it, so nothing that it made is used. Have it write logins under $HOME, which is deleted.",
    );
  }
  const places = placesOf(worktree, station);
  const sources = [...(await worktree.sources("opened"))].map(([path, { id }]): [string, string] => [path, id]);
  const result: SetupResult = { ...keys, places, products, sources, naming: await searchFolder(station, places) };
  await fs.writeFile(join(station, NOTE), JSON.stringify(result));
}

/** Copies a result into a worktree and a station in which no command has run. */
export async function unpackResult(stored: string, worktree: Worktree, station: string): Promise<SetupResult> {
  await copyFolder(stored, station);
  const result = readResult(station);
  const places = placesOf(worktree, station);
  for (const path of result.naming) await relocate(onDisk(station, path), result.places, places);

  const [then, now] = [new Map(result.sources), await worktree.sources("now")];
  const differing = [...now].flatMap(([path, { id }]) => (then.get(path) === id ? [] : path));
  // Build tools go by times, and these files are not the ones that were built.
  for (const path of differing) await fs.lutimes(join(worktree.dir, path), new Date(), new Date()).catch(() => {});
  const folders = withFolders([...now.keys()]);
  await worktree.setAside(async () => {
    for (const path of result.products) {
      const to = join(worktree.dir, path);
      if (then.get(path) !== now.get(path)?.id || folders.has(`${path}/`) || !hasNoLinkAbove(to)) continue;
      await removeFolder(to);
      await fs.rename(join(station, "work", path), to);
    }
  });
  return result;
}

/** The old and new names are of one length, so even a binary file stays whole. */
async function relocate(file: Buffer, from: string[], to: string[]): Promise<void> {
  const moved = (text: string) =>
    Buffer.from(
      from.reduce((rest, name, index) => rest.split(name).join(to[index]), text),
      BYTES,
    );
  const found = await fs.lstat(file);
  if (found.isSymbolicLink()) {
    const target = moved(await fs.readlink(file, BYTES));
    await fs.unlink(file);
    await fs.symlink(target, file);
  } else if (found.isFile()) {
    await fs.chmod(file, 0o600);
    await fs.writeFile(file, moved(await fs.readFile(file, BYTES)));
    await fs.chmod(file, found.mode);
    await fs.utimes(file, found.atime, found.mtime);
  }
}
