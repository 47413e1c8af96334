import { randomUUID } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { mkdir, rename, utimes } from "node:fs/promises";
import { join } from "node:path";
import { namesIn } from "../../sandbox/paths.ts";
import { removeFolder } from "../../sandbox/remove-folder.ts";
import { moveFolder } from "./copy-folder.ts";

/** Whose code a `setup` ran on. A work branch's result serves only a worktree with the very same source. */
export type Origin = "default" | "branch";

const KEPT_OF_EACH = 2;
/** A job may still be copying a result that was used more recently. */
const IN_USE_MS = 10 * 60_000;

/** The results of `setup` on this machine. No command sees them: each job gets a copy. */
export function setupStore(cacheRoot: string) {
  const shelf = (origin: Origin | "moving") => join(cacheRoot, "setups", origin);
  const usedAt = (folder: string) => statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const foldersOn = (place: string) => namesIn(place).map((name) => join(place, name));
  const newestFirst = (origin: Origin) => foldersOn(shelf(origin)).sort((a, b) => usedAt(b) - usedAt(a));
  const isIdle = (folder: string) => Date.now() - usedAt(folder) > IN_USE_MS;

  async function use(folder: string | undefined): Promise<string | undefined> {
    if (!folder || !existsSync(folder)) return undefined;
    await utimes(folder, new Date(), new Date());
    return folder;
  }

  async function prune(origin: Origin): Promise<void> {
    // A result is there whole or not at all, so it leaves by a rename.
    for (const old of newestFirst(origin).slice(KEPT_OF_EACH).filter(isIdle)) {
      await rename(old, join(shelf("moving"), randomUUID()));
    }
    for (const old of foldersOn(shelf("moving")).filter(isIdle)) await removeFolder(old);
  }

  return {
    find: (origin: Origin, key: string) => use(join(shelf(origin), key)),
    fromDefaultBranch: (accept: (folder: string) => boolean) => use(newestFirst("default").find(accept)),

    /** Takes the folder over. The caller holds the key's turn. */
    async add(origin: Origin, key: string, folder: string): Promise<string> {
      for (const place of [origin, "moving" as const]) await mkdir(shelf(place), { recursive: true, mode: 0o700 });
      const [arriving, stored] = [join(shelf("moving"), randomUUID()), join(shelf(origin), key)];
      await moveFolder(folder, arriving);
      await rename(arriving, stored);
      // Another job may be pruning too.
      await prune(origin).catch(() => {});
      return stored;
    },
  };
}
