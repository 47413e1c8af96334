import { existsSync, lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { ChangedFile, RefUpdate } from "../../core/git-terms.ts";
import type { Publication } from "../repository.ts";
import { pathScope } from "./path-scope.ts";
import { narrowedTo } from "./pathspecs.ts";
import { changedFiles, EMPTY_TREE } from "./read-objects.ts";
import { type Refs, reloadRefs, setTips } from "./refs.ts";
import { fields, type Git, gitText, runGit, tryGit } from "./run-git.ts";

export interface LocalBranches {
  git: Git;
  gitDir: string;
  /** The git directory of the worktree in which `git` runs. */
  ownGitDir: string;
  refs: Refs;
}

interface Worktree {
  git: Git;
  branch: string;
  /** The operation that the user has not finished there. */
  busy?: string;
}

const NO_COMMIT = "0".repeat(40);
const UNFINISHED = {
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  "rebase-apply": "rebase",
};
const STATUS = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored"];

/** Moves all of the branches or none. Where one is checked out, the files go first, as they do in `git merge`. */
export async function moveLocalBranches(local: LocalBranches, updates: RefUpdate[]): Promise<Publication> {
  const { git, refs } = local;
  const hasRaced = () => updates.some(({ branch, from }) => refs.local.get(branch) !== from);
  await reloadRefs(git, refs);
  if (hasRaced()) return { kind: "raced" };

  const followed: { git: Git; from: string; to: string }[] = [];
  const undo = () => Promise.all(followed.map((move) => switchFiles(move.git, move.to, move.from)));
  for (const worktree of await listWorktrees(local)) {
    const update = updates.find(({ branch, from, to }) => branch === worktree.branch && from !== to);
    if (!update) continue;
    const { branch, from = EMPTY_TREE, to } = update;
    const obstacle = to ? await follow(worktree, from, to) : "Switch to another branch, so that it can be deleted.";
    if (obstacle) {
      await undo();
      const reason = `${branch} is checked out in ${worktree.git.cwd}. ${obstacle}`;
      return { kind: "refused", cause: "checkout", branches: [branch], reason };
    }
    if (to) followed.push({ git: worktree.git, from, to });
  }

  const commands = updates.map(
    ({ branch, from = NO_COMMIT, to = NO_COMMIT }) => `update refs/heads/${branch}\0${to}\0${from}\0`,
  );
  const { code, stderr } = await tryGit(git, ["update-ref", "-m", "forgeline", "-z", "--stdin"], commands.join(""));
  if (code === 0) {
    setTips(refs.local, updates);
    return { kind: "landed" };
  }
  await Promise.all([undo(), reloadRefs(git, refs)]);
  if (hasRaced()) return { kind: "raced" };
  const branches = updates.map(({ branch }) => branch).filter((branch) => stderr.includes(`'refs/heads/${branch}'`));
  return { kind: "refused", cause: "other", branches, reason: stderr };
}

/** Brings the index and the files to `to`, or says what is in the way. */
async function follow({ git, busy }: Worktree, from: string, to: string): Promise<string | undefined> {
  if (busy) return `A ${busy} is in progress there. Finish or abort it, then try again.`;
  const changes = await changedFiles(git, from, to);
  if (changes.length === 0) return undefined;
  // `read-tree` refuses to touch a file that was edited. It does not mind one that is ignored, or was deleted.
  const isAsExpected = ({ path, change }: ChangedFile) =>
    firstNonFolder(git.cwd, path) === path && (change === "added") === !statOf(git.cwd, path);
  if (changes.every(isAsExpected) && (await switchFiles(git, from, to)).code === 0) return undefined;

  const paths = [...new Set(changes.map(({ path }) => firstNonFolder(git.cwd, path)))];
  for (let attempt = 1; ; attempt++) {
    // This also clears the files that were only touched.
    const status = fields(await runGit(git, [...STATUS, ...narrowedTo(paths)]));
    const inTheWay = status.map((line) => line.slice(3)).filter(pathScope(paths));
    if (inTheWay.length > 0) {
      return `Uncommitted work there is in the way: ${inTheWay.join(", ")}. Commit or stash it, then try again.`;
    }
    const { code, stderr } = await switchFiles(git, from, to);
    if (code === 0) return undefined;
    // Editors and prompts take the index's lock for moments.
    if (attempt === 5 || !/index\.lock|not uptodate/.test(stderr)) return `Its files cannot be updated: ${stderr}`;
    await sleep(attempt * 50);
  }
}

/** The path, or the file that stands where one of its folders would go. */
function firstNonFolder(root: string, path: string): string {
  for (let end = path.indexOf("/"); end > 0; end = path.indexOf("/", end + 1)) {
    const found = statOf(root, path.slice(0, end));
    if (found && !found.isDirectory()) return path.slice(0, end);
  }
  return path;
}

const statOf = (root: string, path: string) => lstatSync(join(root, path), { throwIfNoEntry: false });

function switchFiles(git: Git, from: string, to: string) {
  return tryGit(git, ["read-tree", "-m", "-u", "--no-recurse-submodules", from, to]);
}

async function listWorktrees({ git, gitDir, ownGitDir, refs }: LocalBranches): Promise<Worktree[]> {
  if (refs.current && !existsSync(join(gitDir, "worktrees"))) return worktreeAt(git, gitDir, refs.current);
  const records = (await gitText(git, ["worktree", "list", "--porcelain", "-z"])).split("\0\0").filter(Boolean);
  const worktrees: Worktree[] = [];
  for (const [index, record] of records.entries()) {
    const lines = record.split("\0");
    const value = (prefix: string) => lines.find((line) => line.startsWith(prefix))?.slice(prefix.length);
    // The first is the main worktree. Git misnames its folder when the git directory lies elsewhere.
    const cwd = index === 0 && gitDir === ownGitDir ? git.cwd : (value("worktree ") ?? "");
    if (lines.includes("bare") || !existsSync(join(cwd, ".git"))) continue;
    const there = { ...git, cwd };
    const dir = cwd === git.cwd ? ownGitDir : await gitText(there, ["rev-parse", "--absolute-git-dir"]);
    worktrees.push(...worktreeAt(there, dir, value("branch refs/heads/")));
  }
  return worktrees;
}

/** None, if it is on no branch. */
function worktreeAt(git: Git, gitDir: string, current?: string): Worktree[] {
  const rebased = branchInRebase(gitDir);
  const branch = rebased ?? current;
  const busy = rebased ? "rebase" : Object.entries(UNFINISHED).find(([file]) => existsSync(join(gitDir, file)))?.[1];
  return branch ? [{ git, branch, busy }] : [];
}

/** A rebase detaches HEAD, and moves its branch when it ends. */
function branchInRebase(dir: string): string | undefined {
  const file = ["rebase-merge", "rebase-apply"].map((folder) => join(dir, folder, "head-name")).find(existsSync);
  return file && /^refs\/heads\/(.+)/.exec(readFileSync(file, "utf8"))?.[1];
}
