import { blobId } from "../core/blob-id.ts";
import { pathScope } from "./git/path-scope.ts";
import { turnsInProcess } from "./git/take-turns.ts";
import type { Repository } from "./repository.ts";

interface Commit {
  /** The commit of the base repository that this one grew from. */
  root?: string;
  /** Blob ids by path, and null for a file that was deleted. */
  changes: ReadonlyMap<string, string | null>;
}

/** Keeps commits and branches in memory. It reads through to `base`, and `tips` says where branches start. */
export function memoryRepository(options: { base?: Repository; tips?: Record<string, string> } = {}): Repository {
  const { base } = options;
  const tips = new Map<string, string | undefined>(Object.entries(options.tips ?? {}));
  const commits = new Map<string, Commit>();
  const blobs = new Map<string, Buffer>();
  const publishing = turnsInProcess();

  const tip = async (branch: string) => (tips.has(branch) ? tips.get(branch) : base?.tip(branch));
  const find = (id?: string): Commit => commits.get(id ?? "") ?? { root: id, changes: new Map() };

  function store(text: string): string {
    const id = blobId(text);
    blobs.set(id, Buffer.from(text));
    return id;
  }

  return {
    defaultBranch: base?.defaultBranch ?? "main",
    fetch: async () => {},
    tip,
    async list(commit, paths, skip) {
      const { root, changes } = find(commit);
      const listing = new Map(root ? await base?.list(root, paths, skip) : undefined);
      const inScope = pathScope(paths, skip);
      for (const [path, blob] of changes) {
        if (blob && inScope(path)) listing.set(path, blob);
        else listing.delete(path);
      }
      // Git's order, so that a dry run meets the files as a real run does.
      return new Map([...listing].sort(([left], [right]) => (left < right ? -1 : 1)));
    },
    async read(ids) {
      const contents = new Map(await base?.read(ids.filter((id) => !blobs.has(id))));
      for (const id of ids) {
        const content = blobs.get(id);
        if (content) contents.set(id, content);
      }
      return contents;
    },
    async commit({ parent, message, files }) {
      const before = find(parent);
      const changes = new Map(before.changes);
      for (const [path, change] of files)
        changes.set(path, change && ("blob" in change ? change.blob : store(change.text)));
      const id = blobId(`${commits.size} ${parent} ${message}`);
      commits.set(id, { root: before.root, changes });
      return id;
    },
    publish: (updates) =>
      publishing(async () => {
        for (const { branch, from } of updates) if ((await tip(branch)) !== from) return { kind: "raced" };
        for (const { branch, to } of updates) tips.set(branch, to);
        return { kind: "landed" };
      }),
    exclusively: turnsInProcess(),
  };
}
