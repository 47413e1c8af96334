import type { ChangedFile, RefUpdate } from "../core/git-terms.ts";

/**
 * Work branches and the worktrees of jobs. Nothing here moves a shared branch: each method gives back the update
 * for the caller to publish, together with the state. `isState` tells the default branch's state files from source.
 */
export interface Workspaces {
  /**
   * A fresh worktree at the branch's tip, or at the default branch's when there is no such branch or none is named.
   * It takes the default branch in if something other than state changed there. On a conflict, `keep` leaves the
   * markers in the files for the job to resolve, and `skip` goes without the merge. With `pullInto`, the base of a
   * pull request, the branch must exist and nothing is merged into it.
   */
  open(options: {
    branch?: string;
    pullInto?: string;
    onConflict: "keep" | "skip";
    isState: IsState;
  }): Promise<Worktree>;
  /** Fetches the branch and merges `update` with what others pushed since, and with the default branch if asked. */
  catchUp(update: RefUpdate, options: { withDefault: boolean }): Promise<Merged>;
  /** Fetches the branch, and says whether it was deleted or force-pushed since `update` began. */
  wasRewritten(update: RefUpdate): Promise<boolean>;
  /** What `update` would add to its branch, as a patch that `git apply` takes. */
  patch(update: RefUpdate): Promise<string>;
  /** Readies the branch for review: the default branch taken in, and no commit of ours that skips CI. */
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
  /** Where the update replaces commits to take their marks out, `marked` is one that only adds to the branch. */
  | ({ kind: "ready"; files: ChangedFile[]; marked?: Head } & Head);

/** There is no `update` when the head is fit for review as it is. */
export interface Head {
  head: string;
  update?: RefUpdate;
}

/** A mode and a blob's id, by path. */
export type Sources = ReadonlyMap<string, { mode: string; id: string }>;

/** What a bot that changes nothing needs of its files. */
export interface FileView extends Pick<Worktree, "branch" | "dir" | "conflicts" | "changes" | "diff" | "files"> {
  /** Throws for a file in `dir` that no bot may read. */
  admit?(path: string): Promise<void>;
}

export interface Worktree {
  /** The work branch that it was opened for, if any. */
  readonly branch?: string;
  /** A real path, with no link in it. */
  readonly dir: string;
  /** The files in which taking the default branch in left conflict markers. */
  readonly conflicts: string[];
  /** `job`: since the worktree was opened. `branch`: all that the branch would bring to the default branch. */
  changes(scope: "job" | "branch"): Promise<ChangedFile[]>;
  diff(scope: "job" | "branch", paths?: string[]): Promise<string>;
  /** The paths of the files that are tracked, or new and not ignored. */
  files(): Promise<string[]>;
  /** Within `action` the files are read once, so that all its checks, and a `save`, are of the same content. */
  atRest<T>(action: () => Promise<T>): Promise<T>;
  /** Puts these paths back as they were when the worktree was opened. */
  restore(paths: string[]): Promise<void>;
  /** Commits the job's changes with `[skip ci]`, unless `runsCi`. There is no update when the job changed nothing. */
  save(message: string, options?: { runsCi: boolean }): Promise<RefUpdate | undefined>;
  /** The same for any two worktrees whose files are the same, state and ignored files aside. */
  fingerprint(): Promise<string>;
  /** The files that are not state, as they were at the opening or as they would be committed now. */
  sources(when: "opened" | "now"): Promise<Sources>;
  /** The texts of blobs that `sources` gave, by id. */
  texts(ids: string[]): Promise<Map<string, string>>;
  /**
   * Keeps what `action` writes out of the job's changes, apart from its edits to the files that `keep` accepts.
   * A file stays out until something else writes it, and a new folder for good.
   */
  setAside<T>(action: () => Promise<T>, keep?: (path: string) => boolean): Promise<T>;
  /** The topmost files and folders that are ignored or set aside. */
  leftovers(): Promise<string[]>;
  /** Adds a `.git` that holds the opening commit and nothing else, for commands to read. Call it before any has run. */
  addGitFolder(): Promise<void>;
  /** A second worktree, as this one was when it was opened. */
  reopen(): Promise<Worktree>;
  close(): Promise<void>;
}
