import type { Repository } from "../../../src/store/repository.ts";
import type { Workspaces } from "../../../src/workspace/workspaces.ts";
import type { Tree } from "./remote.ts";
import type { Sim } from "./sim.ts";

/** The source files that one tree has and another lacks. Here work only ever adds a file. */
export function addedTo(base: Tree, head: Tree): [string, string][] {
  return [...head].filter(([path]) => path.startsWith("src/") && !base.has(path));
}

/** Work branches with no worktrees. */
export function memoryWorkspaces({ remote, github, count }: Sim, repository: Repository): Workspaces {
  async function fetched(branch: string) {
    await repository.fetch([branch]);
    return repository.tip(branch);
  }
  const unused = () => Promise.reject(new TypeError("The simulation has no worktrees."));
  return {
    open: unused,
    merge: unused,
    wasRewritten: unused,
    patch: async ({ from, to }) => addedTo(remote.treeAt(from), remote.treeAt(to)).join("\n"),
    async catchUp(update) {
      count("work caught up with its branch");
      const { branch } = update;
      const from = await fetched(branch);
      if (!from) return { kind: "merged", update: { branch, to: update.to } };
      const to = await remote.commitTexts(from, "Merge", addedTo(remote.treeAt(from), remote.treeAt(update.to)));
      return { kind: "merged", update: { branch, from, to } };
    },
    async offer({ branch, message }) {
      const from = await fetched(branch);
      const added = addedTo(remote.treeAt(await repository.tip("main")), remote.treeAt(from));
      if (!from || added.length === 0) return { kind: "unchanged" };
      if (github.conflicting.has(from)) return { kind: "conflict", files: ["src/both"] };
      const files = added.map(([path]) => ({ path, change: "added" as const }));
      if (remote.commits.get(from)?.message === message) return { kind: "ready", head: from, files };
      const head = await remote.commitTexts(from, message, []);
      return { kind: "ready", head, update: { branch, from, to: head }, files };
    },
  };
}
