import { Failure } from "../core/failure.ts";
import { fields, type Git, runGit } from "../store/git/run-git.ts";
import type { FileView } from "./workspaces.ts";

/** Ignored even where no `.gitignore` says so. */
const PRIVATE = [".env", ".env.*", "*.env", "*.pem", "*.key", ".npmrc", ".netrc", "node_modules/"];
const LIST = ["ls-files", "-z", "--deduplicate", "--cached", "--others", "--exclude-standard"];

/** The user's own files in `git.cwd`, a real path, as they are now. What git ignores is closed. */
export function viewFiles(git: Git): FileView {
  let listed = new Set<string>();
  async function files(): Promise<string[]> {
    listed = new Set(fields(await runGit(git, [...LIST, ...PRIVATE.map((pattern) => `--exclude=${pattern}`)])));
    // A nested repository is listed as a folder.
    return [...listed].filter((path) => !path.endsWith("/"));
  }
  return {
    dir: git.cwd,
    conflicts: [],
    files,
    changes: async () => [],
    diff: async () => "",
    async admit(path) {
      if (!listed.has(path)) await files();
      if (!listed.has(path)) throw new Failure(`${path} is ignored by git or private, so it is closed to bots.`);
    },
  };
}
