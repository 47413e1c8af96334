import { Failure } from "../core/failure.ts";
import type { GitRepository } from "../store/git/git-repository.ts";
import { changedFiles } from "../store/git/read-objects.ts";
import { fields, type Git, tryGit } from "../store/git/run-git.ts";
import type { IsState } from "./workspaces.ts";

/** Fetches as much history behind `branches` as it takes to find. */
export async function mergeBase(
  repository: GitRepository,
  commits: [string, string],
  branches: string[],
): Promise<string> {
  await repository.connect(commits, branches);
  const { code, stdout, stderr } = await tryGit(repository.git, ["merge-base", ...commits]);
  if (code === 0) return stdout.toString().trim();
  throw new Failure(
    stderr
      ? `git merge-base failed: ${stderr}`
      : `${branches.join(" and ")} share no history, so they cannot be merged. Rebase or delete the work branch.`,
  );
}

/** Merges with no checkout. Where there are `conflicts`, the tree holds their markers. */
export async function mergeTrees(git: Git, ours: string, theirs: string) {
  const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs];
  const { code, stdout, stderr } = await tryGit(git, args);
  const [tree, ...conflicts] = fields(stdout);
  if (!tree || code > 1) throw new Failure(`git merge-tree failed: ${stderr}`);
  return { tree, clean: code === 0, conflicts: conflicts.filter(Boolean) };
}

export async function sourceChanges(git: Git, [from, to]: [string, string], isState: IsState) {
  return (await changedFiles(git, from, to)).filter(({ path }) => !isState(path));
}
