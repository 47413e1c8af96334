import { Failure } from "../core/failure.ts";
import type { GitRepository } from "../store/git/git-repository.ts";
import { isAncestor } from "../store/git/is-ancestor.ts";
import { narrowedTo } from "../store/git/pathspecs.ts";
import { gitText } from "../store/git/run-git.ts";
import { commitTree } from "../store/git/write-commit.ts";
import { mergeBase, mergeTrees, sourceChanges } from "./merges.ts";
import { openWorktree } from "./open-worktree.ts";
import { exactPatch } from "./patches.ts";
import { runningCi, skippingCi, skipsCi } from "./skip-ci.ts";
import { unmarkHistory } from "./unmark-history.ts";
import type { Head, IsState, Merged, Workspaces } from "./workspaces.ts";

/** How many commits of the default branch are tried as the squash of a work branch. */
const SQUASH_CANDIDATES = 20;

export function gitWorkspaces(repository: GitRepository): Workspaces {
  const { git, defaultBranch } = repository;

  async function fetchTips(branch: string | undefined, into = defaultBranch) {
    await repository.fetch(branch ? [into, branch] : [into], { toMerge: branch !== undefined });
    const [head, main] = await Promise.all([branch && repository.tip(branch), repository.tip(into)]);
    if (!main)
      throw new Failure(`There is no branch ${into} to work from. Commit to it, and push it if there is a remote.`);
    return { head, main };
  }

  const skipsCiAt = async (commit: string) => skipsCi(await gitText(git, ["cat-file", "commit", commit]));

  /** A conflict can also come of edits that were made after the branch was squash-merged. */
  async function wasSquashed(head: string, { base, main }: { base: string; main: string }, isState: IsState) {
    const paths = (await sourceChanges(git, [base, head], isState)).map(({ path }) => path);
    const commits = await gitText(git, ["rev-list", "--reverse", `${base}..${main}`, ...narrowedTo(paths)]);
    for (const commit of commits.split("\n").filter(Boolean).slice(0, SQUASH_CANDIDATES)) {
      const { tree, clean } = await mergeTrees(git, head, commit);
      if (clean && (await sourceChanges(git, [commit, tree], isState)).length === 0) return true;
    }
    return false;
  }

  return {
    open: async (options) =>
      openWorktree(repository, { ...options, ...(await fetchTips(options.branch, options.pullInto)) }),

    async wasRewritten({ branch, from }) {
      const { head } = await fetchTips(branch);
      return from !== undefined && !(head && (await isAncestor(git, from, head)));
    },

    async catchUp(update, { withDefault }) {
      const { branch } = update;
      const { head, main } = await fetchTips(branch);
      let { to } = update;
      if (!to) return { kind: "merged", update: { branch, from: head } };
      // The new head runs CI only if the old one would have.
      const marked = (await skipsCiAt(to)) ? skippingCi : runningCi;
      const others = [
        { commit: head === update.from ? undefined : head, message: `Merge what was pushed to ${branch}` },
        { commit: withDefault ? main : undefined, message: `Merge ${defaultBranch} into ${branch}` },
      ];
      for (const { commit, message } of others) {
        if (!commit || (await mergeBase(repository, [to, commit], [branch, defaultBranch])) === commit) continue;
        const { tree, clean, conflicts } = await mergeTrees(git, to, commit);
        if (!clean) return { kind: "conflict", files: conflicts };
        to = await commitTree(git, { tree, parents: [to, commit], message: marked(message) });
      }
      return { kind: "merged", update: { branch, from: head, to } };
    },

    async patch({ branch, from, to }) {
      if (!to) return "";
      // Nothing is fetched that is at hand: a patch is what saves the work when the remote will not take it.
      const main = async () => (await repository.tip(defaultBranch)) ?? (await fetchTips(undefined)).main;
      return exactPatch(git, from ?? (await mergeBase(repository, [to, await main()], [branch, defaultBranch])), to);
    },

    async offer({ branch, message, isState }) {
      const { head, main } = await fetchTips(branch);
      if (!head) return { kind: "unchanged" };
      const base = await mergeBase(repository, [head, main], [branch, defaultBranch]);
      const { tree, clean, conflicts } = await mergeTrees(git, head, main);
      const files = await sourceChanges(git, [main, tree], isState);
      if (files.length === 0 && conflicts.every(isState)) return { kind: "unchanged" };
      if (!clean) {
        const squashed = await wasSquashed(head, { base, main }, isState);
        return squashed ? { kind: "unchanged" } : { kind: "conflict", files: conflicts };
      }

      const behind = (await sourceChanges(git, [base, main], isState)).length > 0;
      const isFit = !behind && !(await skipsCiAt(head));
      const readyOn = async (parent: string): Promise<Head> => {
        const content = behind ? { tree, parents: [parent, main] } : { tree: `${head}^{tree}`, parents: [parent] };
        const to = isFit ? parent : await commitTree(git, { ...content, message: runningCi(message) });
        return to === head ? { head } : { head: to, update: { branch, from: head, to } };
      };
      const [asItIs, unmarked] = await Promise.all([readyOn(head), unmarkHistory(repository, head, main)]);
      if (unmarked === head) return { kind: "ready", ...asItIs, files };
      return { kind: "ready", ...(await readyOn(unmarked)), marked: asItIs, files };
    },

    async merge({ branch, into, message }): Promise<Merged> {
      const { head, main: from } = await fetchTips(branch, into);
      if (!head) throw new Failure(`There is no branch ${branch} to merge into ${into}. Restore it, then try again.`);
      if ((await mergeBase(repository, [from, head], [branch, into])) === head) {
        return { kind: "merged", update: { branch: into, from, to: from } };
      }
      const { tree, clean, conflicts } = await mergeTrees(git, from, head);
      if (!clean) return { kind: "conflict", files: conflicts };
      const to = await commitTree(git, { tree, parents: [from, head], message });
      return { kind: "merged", update: { branch: into, from, to } };
    },
  };
}
