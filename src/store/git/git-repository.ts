import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../core/failure.ts";
import type { Repository } from "../repository.ts";
import { deepen, fetchBlobs, type Origin, USUAL_DEPTH } from "./origin.ts";
import { heldBlobs, listCommit } from "./read-objects.ts";
import { remembering } from "./remembering.ts";
import { type Git, gitText } from "./run-git.ts";
import type { Turns } from "./take-turns.ts";
import { commitFiles } from "./write-commit.ts";

export interface GitRepository extends Repository {
  /** The git directory that all worktrees share. */
  readonly gitDir: string;
  /** For merges and diffs. In a partial repository, git fetches the blobs that these need in batches. */
  readonly git: Git;
  /** With `toMerge`, some history may come in the same trip. */
  fetch(branches: string[], options?: { toMerge: boolean }): Promise<void>;
  /** Fetches history behind `branches` until the two commits' merge base is certain. */
  connect(commits: [string, string], branches: string[]): Promise<void>;
  /** Fetches, in one batch, the missing blobs of a tree, or of a range of commits as `git rev-list` takes it. */
  complete(revisions: string[]): Promise<void>;
}

interface Storage {
  git: Git;
  gitDir: string;
  origin?: Origin;
  /** Guards whatever moves refs or the shallow boundary. */
  refTurns: Turns;
  /** Contents that were listed, and that git does not hold. */
  unsaved?: ReadonlyMap<string, Buffer>;
}

const DEEPENING = [USUAL_DEPTH, 256, 4096, "all"] as const;

/** The part of a repository that is the same wherever its branches live. */
export function objectStore({ git, gitDir, origin, refTurns, unsaved }: Storage) {
  async function read(ids: string[]): Promise<Map<string, Buffer>> {
    const wanted = [...new Set(ids)];
    const blobs = await heldBlobs(
      git,
      wanted.filter((id) => !unsaved?.has(id)),
    );
    for (const id of wanted) {
      const content = unsaved?.get(id);
      if (content) blobs.set(id, content);
    }
    const missing = wanted.filter((id) => !blobs.has(id));
    if (missing.length === 0) return blobs;
    if (!origin) throw new Failure(`The repository lacks the object ${missing[0]}. Run \`git fsck\` to check it.`);
    await fetchBlobs(origin, missing);
    return new Map([...blobs, ...(await heldBlobs(git, missing))]);
  }

  /** Whether a commit that only one side has lacks its parents. */
  async function isCutOff([left, right]: [string, string]): Promise<boolean> {
    const file = join(gitDir, "shallow");
    const boundary = existsSync(file) && readFileSync(file, "utf8");
    if (!boundary) return false;
    const roots = await gitText(git, ["rev-list", "--max-parents=0", `${left}...${right}`, "--"]);
    return roots !== "" && roots.split("\n").some((root) => boundary.includes(root));
  }

  const plumbing = remembering({
    read,
    list: (commit, paths, skip) => listCommit(git, commit, paths, skip),
    commit: (draft, known) => commitFiles(git, draft, { read, known }),
  });

  return {
    ...plumbing,
    gitDir,
    // A merge or a diff prints nothing while it fetches, so only curl's limit applies.
    git: { ...(origin?.git ?? git), silenceLimit: undefined },
    async connect(commits, branches) {
      for (const amount of DEEPENING) {
        if (!origin || !(await isCutOff(commits))) return;
        await refTurns(async () => (await isCutOff(commits)) && deepen(origin, branches, amount));
      }
    },
    async complete(revisions) {
      if (!origin) return;
      const objects = await gitText(git, ["rev-list", "--objects", "--quiet", "--missing=print", ...revisions, "--"]);
      const missing = objects.match(/(?<=^\?)\w+/gm);
      if (missing) await fetchBlobs(origin, missing);
    },
  } satisfies Partial<GitRepository>;
}
