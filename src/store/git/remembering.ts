import { blobId } from "../../core/blob-id.ts";
import type { Listing } from "../../core/git-terms.ts";
import type { Repository } from "../repository.ts";
import { pathScope } from "./path-scope.ts";

type Objects = Pick<Repository, "list" | "read" | "commit">;

/** The blobs that a commit gave its paths, and null for those that it deleted. */
type Changes = Map<string, string | null>;

const MOST_LISTINGS = 4;

/** A writer reads the state again after each commit. What it has just written need not be asked of git. */
export function remembering(objects: Objects): Objects {
  const listings = new Map<string, Listing>();
  let last: { commit: string; parent?: string; changes: Changes; texts: Map<string, Buffer> } | undefined;

  return {
    async commit(draft) {
      const commit = await objects.commit(draft);
      last = { commit, parent: draft.parent, changes: new Map(), texts: new Map() };
      for (const [path, change] of draft.files) {
        const blob = change && ("blob" in change ? change.blob : blobId(change.text));
        last.changes.set(path, blob);
        if (blob && change && "text" in change) last.texts.set(blob, Buffer.from(change.text));
      }
      return commit;
    },
    async read(ids) {
      const texts = last?.texts;
      const blobs = await objects.read(ids.filter((id) => !texts?.has(id)));
      for (const id of ids) {
        const text = texts?.get(id);
        if (text) blobs.set(id, text);
      }
      return blobs;
    },
    async list(commit, paths, skip) {
      // Any other name may come to mean another commit.
      if (!/^[\da-f]{40}$/.test(commit)) return objects.list(commit, paths, skip);
      const keyOf = (at?: string) => JSON.stringify([at, paths, skip]);
      const before = commit === last?.commit ? listings.get(keyOf(last.parent)) : undefined;
      const listing =
        listings.get(keyOf(commit)) ??
        (before && last && changed(before, last.changes, pathScope(paths, skip))) ??
        (await objects.list(commit, paths, skip));
      listings.set(keyOf(commit), listing);
      for (const key of [...listings.keys()].slice(0, -MOST_LISTINGS)) listings.delete(key);
      return listing;
    },
  };
}

/** In git's order. There is none where a file and a folder swap places, which is git's to work out. */
function changed(before: Listing, changes: Changes, inScope: (path: string) => boolean): Listing | undefined {
  const after = new Map(before);
  const added: string[] = [];
  for (const [path, blob] of changes) {
    if (!inScope(path)) continue;
    if (blob && !after.has(path)) added.push(path);
    if (blob) after.set(path, blob);
    else after.delete(path);
  }
  if (added.length === 0) return after;
  const paths = [...after.keys()].sort();
  const isBelowNew = pathScope(added);
  const folderOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
  const isBelowFile = (path: string): boolean => path !== "" && (after.has(path) || isBelowFile(folderOf(path)));
  if (added.some((path) => isBelowFile(folderOf(path))) || paths.some((path) => isBelowNew(folderOf(path))))
    return undefined;
  const sorted = new Map<string, string>();
  for (const path of paths) sorted.set(path, after.get(path) as string);
  return sorted;
}
