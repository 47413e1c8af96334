import type { FileChange, RefUpdate } from "../../../src/core/git-terms.ts";
import { turnsInProcess } from "../../../src/store/git/take-turns.ts";
import { memoryRepository } from "../../../src/store/memory-repository.ts";
import type { Repository } from "../../../src/store/repository.ts";

/** Texts by path. */
export type Tree = ReadonlyMap<string, string>;

/** A call that leaves the machine, and so takes time and can fail. */
export type Network = <T>(name: string, effect: () => T | Promise<T>) => Promise<T>;

export type Remote = ReturnType<typeof memoryRemote>;

const EMPTY: Tree = new Map();

/** The product's store in memory, as the remote that every runner shares, with its texts laid open to the oracle. */
export function memoryRemote() {
  const store = memoryRepository();
  const tips = new Map<string, string>();
  const commits = new Map<string, { parent?: string; message: string; paths: string[]; tree: Tree }>();
  const listings = new Map<string, ReturnType<Repository["list"]>>();
  const treeAt = (commit: string | undefined) => commits.get(commit ?? "")?.tree ?? EMPTY;

  const commit: Repository["commit"] = async (draft) => {
    const { parent, message, files } = draft;
    const tree = new Map(treeAt(parent));
    for (const [path, change] of files) {
      if (!change) tree.delete(path);
      else tree.set(path, "text" in change ? change.text : String((await store.read([change.blob])).get(change.blob)));
    }
    const id = await store.commit(draft);
    commits.set(id, { parent, message, paths: [...files.keys()], tree });
    return id;
  };

  async function publish(updates: RefUpdate[]) {
    const publication = await store.publish(updates);
    for (const { branch, to } of publication.kind === "landed" ? updates : []) {
      if (to) tips.set(branch, to);
      else tips.delete(branch);
    }
    return publication;
  }

  function commitTexts(parent: string | undefined, message: string, texts: Iterable<[string, string | null]>) {
    const files = new Map<string, FileChange>();
    for (const [path, text] of texts) files.set(path, text === null ? null : { text });
    return commit({ parent, message, files });
  }

  return {
    tips,
    commits,
    treeAt,
    commitTexts,
    tree: (branch: string) => treeAt(tips.get(branch)),

    /** Whether `ancestor` is `commit`, or in its history. */
    contains(commit: string | undefined, ancestor: string | undefined): boolean {
      let at = commit;
      while (at && at !== ancestor) at = commits.get(at)?.parent;
      return at === ancestor;
    },

    /** A person's push. */
    async push(branch: string, message: string, texts: Iterable<[string, string | null]>): Promise<void> {
      const from = tips.get(branch);
      await publish([{ branch, from, to: await commitTexts(from, message, texts) }]);
    },

    /** A runner's own repository, which knows the branches only as it last fetched them. */
    clone(network: Network, onLanded: (updates: RefUpdate[]) => void = () => {}): Repository {
      const known = new Map<string, string | undefined>();
      return {
        ...store,
        commit,
        exclusively: turnsInProcess(),
        tip: async (branch) => known.get(branch),
        list(commit, paths, skip) {
          const key = JSON.stringify([commit, paths, skip]);
          const listing = listings.get(key) ?? store.list(commit, paths, skip);
          listings.set(key, listing);
          return listing;
        },
        fetch: (branches) =>
          network("fetch", () => {
            for (const branch of branches) known.set(branch, tips.get(branch));
          }),
        publish: (updates) =>
          network("push", async () => {
            const publication = await publish(updates);
            if (publication.kind !== "landed") return publication;
            for (const { branch, to } of updates) known.set(branch, to);
            onLanded(updates);
            return publication;
          }),
      };
    },
  };
}
