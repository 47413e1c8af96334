import { type Git, tryGit } from "./run-git.ts";

/** A commit counts as its own ancestor. */
export async function isAncestor(git: Git, ancestor: string, commit: string): Promise<boolean> {
  return ancestor === commit || (await tryGit(git, ["merge-base", "--is-ancestor", ancestor, commit])).code === 0;
}
