import type { FileChange, Listing, RefUpdate } from "../core/git-terms.ts";

/** Stands where a commit would, for the files in the user's checkout as they are now. */
export const WORKING_TREE = "working-tree";

/** The shared branches, wherever they live: on a remote, in the local repository or in memory. */
export interface Repository {
  readonly defaultBranch: string;
  /** Brings these branches up to date. It is no error that one does not exist. */
  fetch(branches: string[]): Promise<void>;
  /** The branch as last fetched or published. It uses no network. */
  tip(branch: string): Promise<string | undefined>;
  /** The regular files at or below `paths`, less those below `skip`. Links and submodules are left out. */
  list(commit: string, paths: string[], skip?: string[]): Promise<Listing>;
  /** Contents by blob id, for any blob that a listing gave. */
  read(blobs: string[]): Promise<Map<string, Buffer>>;
  /** Makes a commit that no branch holds yet. */
  commit(draft: { parent?: string; message: string; files: ReadonlyMap<string, FileChange> }): Promise<string>;
  /** Moves all of the branches or none, each only if it is still at `from`. */
  publish(updates: RefUpdate[]): Promise<Publication>;
  /** Runs `action` while no other process in this checkout does, so that they queue instead of racing. */
  exclusively<T>(action: (waitedForProcess: boolean) => Promise<T>): Promise<T>;
}

export type Publication =
  | { kind: "landed" }
  | { kind: "raced" }
  /** Trying again cannot help. `branches` are those that were refused in their own right. */
  | { kind: "refused"; cause: "protected" | "content" | "checkout" | "other"; branches: string[]; reason: string };
