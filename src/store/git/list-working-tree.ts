import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { blobId } from "../../core/blob-id.ts";
import type { Listing } from "../../core/git-terms.ts";
import { pathScope } from "./path-scope.ts";
import { excluding, narrowedTo } from "./pathspecs.ts";
import { isRegular } from "./read-objects.ts";
import { fields, type Git, runGit } from "./run-git.ts";

const LIST = ["ls-files", "-z", "-t", "--stage", "--cached", "--modified", "--others", "--exclude-standard"];

/** Takes the ids of unchanged files from the index. The contents of the rest go into `unsaved`, by blob id. */
export async function listWorkingTree(
  git: Git,
  { paths, skip = [] }: { paths: string[]; skip?: string[] },
  unsaved: Map<string, Buffer>,
): Promise<Listing> {
  const inScope = pathScope(paths, skip);
  const listing = new Map<string, string>();
  for (const line of fields(await runGit(git, [...LIST, ...narrowedTo(paths), ...excluding(skip)]))) {
    const tag = line[0];
    const path = line.slice(tag === "?" ? 2 : line.indexOf("\t") + 1);
    if (!inScope(path)) continue;
    // A modified file comes twice: first as the index has it (H, or S outside a sparse checkout), then as changed.
    if (tag === "H" || tag === "S") {
      if (isRegular(line.slice(2))) listing.set(path, line.slice(9, 49));
      continue;
    }
    listing.delete(path);
    const content = regularFile(join(git.cwd, path));
    if (!content) continue;
    const id = blobId(content);
    unsaved.set(id, content);
    listing.set(path, id);
  }
  return listing;
}

function regularFile(file: string): Buffer | undefined {
  try {
    return lstatSync(file).isFile() ? readFileSync(file) : undefined;
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}
