import { lstatSync } from "node:fs";
import { foldersOf, onDisk, withFolders } from "./find-files.ts";

interface Aftermath {
  /** The files that were to be committed before the action, and the topmost others. */
  staged: string[];
  others: string[];
  /** The files that are not ignored after it, and those of `staged` that differ from the index. */
  found: string[];
  edited: string[];
}

/** What commands left in a job's folder, and the job's commit is to pass over. */
export function asideList(dir: string) {
  const folders = new Set<string>();
  const files = new Map<string, { stamp: string; isNew: boolean }>();

  function stampOf(path: string): string {
    try {
      const { ino, size, ctimeNs } = lstatSync(onDisk(dir, path), { bigint: true });
      return `${ino} ${size} ${ctimeNs}`;
    } catch {
      return "gone";
    }
  }

  return {
    folders,
    has: (path: string) => files.has(path),
    forget(inScope: (path: string) => boolean): void {
      for (const path of files.keys()) if (inScope(path)) files.delete(path);
    },

    /** The list of files as it would be had nothing been left. One that was written since is the job's own again. */
    asBefore(found: string[]): string[] {
      if (files.size === 0) return found;
      const paths = new Set(found);
      for (const [path, { stamp, isNew }] of files) {
        if (stamp !== stampOf(path)) files.delete(path);
        else if (isNew) paths.delete(path);
        else paths.add(path);
      }
      return [...paths].sort();
    },

    record({ staged, others, found, edited }: Aftermath): void {
      const wasStaged = new Set(staged);
      const existed = new Set([...withFolders(staged), ...others]);
      for (const path of edited) files.set(path, { stamp: stampOf(path), isNew: false });
      for (const path of found.filter((path) => !wasStaged.has(path))) {
        const folder = foldersOf(path).find((folder) => !existed.has(folder));
        if (folder) folders.add(folder);
        else files.set(path, { stamp: stampOf(path), isNew: true });
      }
    },
  };
}
