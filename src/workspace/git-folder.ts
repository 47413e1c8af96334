import { cp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { makeGitDirectory } from "../store/git/make-git-directory.ts";
import { type Git, runGit } from "../store/git/run-git.ts";

/**
 * Gives a job's folder a repository of one commit. The objects are copied, since the shared ones include other
 * branches and the user's unpushed work. Forgeline's own git never reads it.
 */
export async function writeGitFolder(own: Git, { commit, branch }: { commit: string; branch: string }): Promise<void> {
  const { GIT_DIR: ownDir = "", GIT_OBJECT_DIRECTORY: shared, ...env } = own.env;
  const gitDir = join(own.cwd, ".git");
  if (!makeGitDirectory(gitDir, { bare: false })) return;
  await Promise.all([
    writeFile(join(gitDir, "HEAD"), `ref: refs/heads/${branch}\n`),
    writeFile(join(gitDir, "packed-refs"), `${commit} refs/heads/${branch}\n`),
    writeFile(join(gitDir, "shallow"), `${commit}\n`),
    cp(join(ownDir, "info"), join(gitDir, "info"), { recursive: true }),
    // The index knows the files' times, which spares `git status` from reading them all.
    cp(join(ownDir, "index"), join(gitDir, "index"), { preserveTimestamps: true }),
  ]);
  const git = { ...own, env: { ...env, GIT_DIR: gitDir, GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(shared) } };
  const pack = join(gitDir, "objects", "pack", "pack");
  await Promise.all([
    runGit(git, ["pack-objects", "--quiet", "--revs", "--window=0", "--compression=1", pack], `${commit}\n`),
    runGit(git, ["read-tree", "--reset", commit]),
  ]);
}
