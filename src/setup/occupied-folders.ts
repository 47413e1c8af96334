import { existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../core/failure.ts";
import { BOTS_FOLDER } from "../core/layout.ts";

/** Paths under a folder, with forward slashes. Links are listed, not followed. */
export function filesUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesUnder(join(folder, entry.name)).map((path) => `${entry.name}/${path}`) : [entry.name],
  );
}

const OTHER_HOME = "forgeline-bots";

/** The first folder that holds nothing but Forgeline's state. */
export function freeStatePath(root: string): string {
  const isFree = (path: string) => holdsOnlyState(join(root, path));
  return firstFree(["projects", "forgeline-projects"], isFree, "state: { path: my-folder }");
}

/** The first folder that holds nothing but definitions. */
export function freeHome(root: string): string {
  return firstFree([BOTS_FOLDER, OTHER_HOME], (path) => !foreignFileIn(root, path), "definitions: my-folder");
}

function firstFree(paths: string[], isFree: (path: string) => boolean, setting: string): string {
  const free = paths.find(isFree);
  if (free) return free;
  throw new Failure(
    `${paths.join("/ and ")}/ both hold other files. Name a free folder in forgeline.yml, as in "${setting}", then run init again.`,
  );
}

function holdsOnlyState(folder: string): boolean {
  const found = lstatSync(folder, { throwIfNoEntry: false });
  if (!found) return true;
  const isState = (name: string) => /^[._]|^inbox$/.test(name) || existsSync(join(folder, name, "project.md"));
  return found.isDirectory() && readdirSync(folder).every(isState);
}

function foreignFileIn(root: string, home: string): string | undefined {
  const folder = join(root, home);
  const found = lstatSync(folder, { throwIfNoEntry: false });
  if (!found?.isDirectory()) return found && home;
  const isDefinition = (path: string) =>
    /^(prompts|skills|tools|servers)\/|^workflows\/.*\.ya?ml$|(^|\/)\.|^README\.md$/.test(path) ||
    (path.endsWith(".md") && /^\s*---/.test(readFileSync(join(folder, path), "utf8")));
  const foreign = filesUnder(folder).find((path) => !isDefinition(path));
  return foreign && `${home}/${foreign}`;
}

/** For settings that init must keep as they are, and so cannot point elsewhere. */
export function refuseForeignBots(root: string): void {
  const foreign = foreignFileIn(root, BOTS_FOLDER);
  if (foreign === undefined) return;
  throw new Failure(
    `${foreign} is none of Forgeline's, and lies where the squad would go. Nothing was written. Add "definitions: ${OTHER_HOME}" to forgeline.yml, or "definitions: ${BOTS_FOLDER}" to share the folder, then run init again.`,
  );
}

/** Git stores a link as a link, so files written through one would never reach the repository. */
export function refuseBlockedPath(root: string, path: string): void {
  const parts = path.split("/");
  for (let depth = 1; depth < parts.length; depth++) {
    const folder = parts.slice(0, depth).join("/");
    if (lstatSync(join(root, folder), { throwIfNoEntry: false })?.isDirectory() === false) {
      throw new Failure(
        `${folder} is a file or a link, and Forgeline needs a folder there. Move it, then run init again.`,
      );
    }
  }
}
