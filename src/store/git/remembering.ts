import { blobId } from "../../core/blob-id.ts";
import type { Listing } from "../../core/git-terms.ts";
import type { Repository } from "../repository.ts";
import { pathScope } from "./path-scope.ts";
import type { Listed } from "./read-objects.ts";
import type { CommitDraft } from "./write-commit.ts";

interface Objects extends Pick<Repository, "read"> {
  list(commit: string, paths: string[], skip?: string[]): Promise<Listed>;
  /** `parent` spares it from looking up the files that the draft replaces. */
  commit(draft: CommitDraft, parent?: Listed): Promise<string>;
}

interface Memory extends Listed {
  commit: string;
  paths: string[];
  skip?: string[];
}

/** The blobs that a commit gave its paths, and null for those that it deleted. */
type Changes = Map<string, string | null>;

const MOST_LISTINGS = 4;

/** A writer reads the state before and after each commit. What it has just read or written need not be asked of git. */
export function remembering(objects: Objects): Pick<Repository, "list" | "read" | "commit"> {
  let memories: Memory[] = [];
  let last: { commit: string; parent?: string; changes: Changes; texts: Map<string, Buffer> } | undefined;

  return {
    async commit(draft) {
      // A skipped folder is only ever added to or cleared.
      const covers = ({ commit, paths, skip }: Memory) => {
        const [isNear, isListed] = [pathScope(paths), pathScope(paths, skip)];
        return (
          commit === draft.parent && [...draft.files].every(([path, change]) => (change ? isNear : isListed)(path))
        );
      };
      const commit = await objects.commit(draft, memories.find(covers));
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
      if (!/^[\da-f]{40}$/.test(commit)) return (await objects.list(commit, paths, skip)).files;
      const scope = JSON.stringify([paths, skip]);
      const recall = (at?: string) =>
        memories.find((each) => each.commit === at && JSON.stringify([each.paths, each.skip]) === scope);
      const known = recall(commit);
      if (known) return known.files;
      const before = commit === last?.commit ? recall(last.parent) : undefined;
      const listed =
        (before && last && changed(before, last.changes, pathScope(paths, skip))) ??
        (await objects.list(commit, paths, skip));
      memories = [...memories, { ...listed, commit, paths, skip }].slice(-MOST_LISTINGS);
      return listed.files;
    },
  };
}

/** There is none where a file and a folder swap places, which is git's to work out. */
function changed(before: Listed, changes: Changes, inScope: (path: string) => boolean): Listed | undefined {
  const added = [...changes.keys()].filter((path) => changes.get(path) && inScope(path) && !before.files.has(path));
  const folderOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
  const isFile = (path: string) => before.files.has(path) || Boolean(changes.get(path));
  const isBelowFile = (path: string): boolean => path !== "" && (isFile(path) || isBelowFile(folderOf(path)));
  if (added.some((path) => isBelowFile(folderOf(path)))) return undefined;
  const files = merged(before.files, changes, added);
  return files && { files, executables: before.executables.filter((path) => files.has(path)) };
}

/** In git's order. */
function merged(before: Listing, changes: Changes, added: string[]): Listing | undefined {
  const isBelowNew = pathScope(added);
  const coming = added.toSorted().reverse();
  const files = new Map<string, string>();
  const add = (path = "") => files.set(path, changes.get(path) as string);
  for (const [path, old] of before) {
    if (isBelowNew(path)) return undefined;
    while ((coming.at(-1) ?? path) < path) add(coming.pop());
    const blob = changes.get(path);
    if (blob !== null) files.set(path, blob ?? old);
  }
  while (coming.length > 0) add(coming.pop());
  return files;
}
