import { Failure } from "../core/failure.ts";
import type { GitRepository } from "../store/git/git-repository.ts";
import { literally } from "../store/git/pathspecs.ts";
import { changedFiles, heldBlobs, treeEntries } from "../store/git/read-objects.ts";
import { type Git, gitText, tryGit } from "../store/git/run-git.ts";
import { commitTree } from "../store/git/write-commit.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { writeGitFolder } from "./git-folder.ts";
import { openJobFolder } from "./job-folder.ts";
import { mergeBase, mergeTrees, sourceChanges } from "./merges.ts";
import { readableDiff } from "./patches.ts";
import { runningCi, skippingCi } from "./skip-ci.ts";
import type { Workspaces, Worktree } from "./workspaces.ts";

type Options = Parameters<Workspaces["open"]>[0] & { head?: string; main: string };

/** Where a job begins. */
interface Start {
  tree: string;
  /** Of the job's commit. There are two when that commit is to conclude a merge. */
  parents: string[];
  /** The newest commit of the default branch that the tree includes. */
  base: string;
  conflicts: string[];
}

export async function openWorktree(repository: GitRepository, options: Options): Promise<Worktree> {
  return openAt(repository, options, await findStart(repository, options));
}

async function openAt(repository: GitRepository, options: Options, start: Start): Promise<Worktree> {
  const { git } = repository;
  const { branch, head, isState } = options;
  const folder = await openJobFolder(repository, start.tree);
  const since = { job: start.tree, branch: start.base };

  let rest: { tree?: Promise<string> } | undefined;

  function now(): Promise<string> {
    if (!rest) return folder.snapshot();
    rest.tree ??= folder.snapshot();
    return rest.tree;
  }

  async function sources(when: "opened" | "now") {
    const entries = await treeEntries(git, when === "now" ? await now() : start.tree, {});
    return new Map(entries.filter(({ path }) => !isState(path)).map(({ path, ...entry }) => [path, entry]));
  }

  return {
    branch,
    dir: folder.dir,
    conflicts: start.conflicts,
    files: folder.files,
    async restore(paths) {
      await folder.restore(paths);
      if (rest) rest = {};
    },
    atRest(action) {
      rest = {};
      return action().finally(() => {
        rest = undefined;
      });
    },
    close: folder.close,
    setAside: folder.setAside,
    leftovers: folder.leftovers,
    sources,
    fingerprint: async () => fingerprintOf(await sources("now")),
    texts: async (ids) => new Map([...(await heldBlobs(git, ids))].map(([id, blob]) => [id, blob.toString()])),
    reopen: () => openAt(repository, options, start),
    async addGitFolder() {
      const [parent, ...merging] = start.parents;
      const commit = parent && merging.length === 0 ? parent : await commitTree(git, { ...start, message: "Merge" });
      await writeGitFolder(folder.git, { commit, branch: branch ?? repository.defaultBranch });
    },
    changes: async (scope) => changedFiles(git, since[scope], await now()),
    diff: async (scope, paths) => readableDiff(git, since[scope], await now(), paths),
    async save(message, { runsCi } = { runsCi: false }) {
      if (!branch) return undefined;
      const tree = await now();
      // A conflict with no markers, as between an edit and a deletion, can be settled by leaving the file as it is.
      if (tree === start.tree && (start.parents.length === 1 || (await hasMarkers(git, start)))) return undefined;
      const to = await commitTree(git, {
        tree,
        parents: start.parents,
        message: (runsCi ? runningCi : skippingCi)(message),
      });
      return { branch, from: head, to };
    },
  };
}

async function findStart(
  repository: GitRepository,
  { branch, head, main, pullInto, onConflict, isState }: Options,
): Promise<Start> {
  const { git, defaultBranch } = repository;
  const at = async (commit: string, base: string) => ({
    tree: await gitText(git, ["rev-parse", `${commit}^{tree}`]),
    parents: [commit],
    base,
    conflicts: [],
  });
  if (pullInto && !head) throw new Failure(`The branch ${branch} is gone.`);
  if (!branch || !head) return at(main, main);

  const base = await mergeBase(repository, [head, main], [branch, pullInto ?? defaultBranch]);
  if (pullInto || (await sourceChanges(git, [base, main], isState)).length === 0) return at(head, base);

  const { tree, clean, conflicts } = await mergeTrees(git, head, main);
  const parents = [head, main];
  if (!clean) return onConflict === "keep" ? { tree, parents, base: main, conflicts } : at(head, base);
  const message = skippingCi(`Merge ${defaultBranch} into ${branch}`);
  return { tree, parents: [await commitTree(git, { tree, parents, message })], base: main, conflicts };
}

async function hasMarkers(git: Git, { tree, parents, conflicts }: Start): Promise<boolean> {
  const search = ["grep", "-q", "-F", "-e", `<<<<<<< ${parents[0]}`, tree, "--", ...literally(conflicts)];
  return (await tryGit(git, search)).code !== 1;
}
