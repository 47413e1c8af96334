import type { ChangedFile, RefUpdate } from "../core/git-terms.ts";

/**
 * Work branches and the worktrees of jobs. Nothing here moves a shared branch: each method gives back the update
 * for the caller to publish, together with the state. `isState` tells the default branch's state files from source.
 */
export interface Workspaces {
  /**
   * A fresh worktree at the branch's tip, or at the default branch's when there is no such branch or none is named.
   * It takes the default branch in if something other than state changed there. On a conflict, `keep` leaves the
   * markers in the files for the job to resolve, and `skip` goes without the merge.
   */
  open(options: { branch?: string; onConflict: "keep" | "skip"; isState: IsState }): Promise<Worktree>;
  /** Fetches the branch and merges `update` with what others pushed since, and with the default branch if asked. */
  catchUp(update: RefUpdate, options: { withDefault: boolean }): Promise<Merged>;
  /** What `update` would add to its branch, as a patch that `git apply` takes. */
  patch(update: RefUpdate): Promise<string>;
  /** Readies the branch for review: the default branch taken in, under a head that does not skip CI. */
  offer(options: { branch: string; message: string; isState: IsState }): Promise<Offer>;
  /** A merge commit of the branch into `into`, as an update of `into`. */
  merge(options: { branch: string; into: string; message: string }): Promise<Merged>;
}

export type IsState = (path: string) => boolean;

export type Merged = { kind: "merged"; update: RefUpdate } | { kind: "conflict"; files: string[] };

export type Offer =
  /** There is no such branch, or merging it would change nothing. */
  | { kind: "unchanged" }
  | { kind: "conflict"; files: string[] }
  /** There is no `update` when the head is fit for review as it is. */
  | { kind: "ready"; head: string; update?: RefUpdate; files: ChangedFile[] };

export interface Worktree {
  /** A real path, with no link in it. */
  readonly dir: string;
  /** The files in which taking the default branch in left conflict markers. */
  readonly conflicts: string[];
  /** `job`: since the worktree was opened. `branch`: all that the branch would bring to the default branch. */
  changes(scope: "job" | "branch"): Promise<ChangedFile[]>;
  diff(scope: "job" | "branch", paths?: string[]): Promise<string>;
  /** The paths of the files that are tracked, or new and not ignored. */
  files(): Promise<string[]>;
  /** Puts these paths back as they were when the worktree was opened. */
  restore(paths: string[]): Promise<void>;
  /** Commits the job's changes with `[skip ci]`. There is no update when the job changed nothing. */
  save(message: string): Promise<RefUpdate | undefined>;
  close(): Promise<void>;
}
