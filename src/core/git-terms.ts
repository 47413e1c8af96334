/** A branch's move from the commit that was read. No `from` creates it, and no `to` deletes it. */
export interface RefUpdate {
  branch: string;
  from?: string;
  to?: string;
}

/** A file's new text, a blob that the repository already holds, or null to delete it. */
export type FileChange = { text: string } | { blob: string } | null;

/** Blob ids by path. */
export type Listing = ReadonlyMap<string, string>;

export interface ChangedFile {
  path: string;
  change: "added" | "modified" | "deleted";
}
