import { existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DEFAULT_SETTINGS } from "../core/default-settings.ts";
import { Failure } from "../core/failure.ts";
import { BOTS_FOLDER } from "../core/layout.ts";
import { discoversPackages } from "./packaging.ts";

const STATE_FOLDER = DEFAULT_SETTINGS.state.path;

/** Paths under a folder, with forward slashes. Links are listed, not followed. */
export function filesUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesUnder(join(folder, entry.name)).map((path) => `${entry.name}/${path}`) : [entry.name],
  );
}

/** The first folder that holds nothing but Forgeline's state. */
export function freeStatePath(root: string): string {
  const isFree = (path: string) => holdsOnlyState(join(root, path));
  return firstFree(root, [STATE_FOLDER, "forgeline-projects"], isFree, "state: { path: my-folder }");
}

/** The first folder that holds nothing but definitions. */
export function freeHome(root: string): string {
  const isFree = (path: string) => holdsOnlyDefinitions(join(root, path));
  return firstFree(root, [BOTS_FOLDER, "forgeline-bots"], isFree, "definitions: my-folder");
}

function firstFree(root: string, paths: [string, string], isFree: (path: string) => boolean, setting: string): string {
  const avoidsUsual = !existsSync(join(root, paths[0])) && discoversPackages(root);
  const free = (avoidsUsual ? paths.toReversed() : paths).find(isFree);
  if (free) return free;
  throw new Failure(
    `${paths.join("/ and ")}/ both hold other files. Name a free folder in forgeline.yml, as in "${setting}", then run init again.`,
  );
}

export function holdsOnlyState(folder: string): boolean {
  const found = lstatSync(folder, { throwIfNoEntry: false });
  if (!found) return true;
  const isState = (name: string) => /^[._]|^inbox$/.test(name) || existsSync(join(folder, name, "project.md"));
  return found.isDirectory() && readdirSync(folder).every(isState);
}

function holdsOnlyDefinitions(folder: string): boolean {
  const found = lstatSync(folder, { throwIfNoEntry: false });
  if (!found) return true;
  const isDefinition = (path: string) =>
    /^(prompts|skills|tools|servers)\/|^workflows\/.*\.ya?ml$|(^|\/)\.|^README\.md$/.test(path) ||
    (path.endsWith(".md") && /^\s*---/.test(readFileSync(join(folder, path), "utf8")));
  return found.isDirectory() && filesUnder(folder).every(isDefinition);
}

/** Init keeps settings that were written before it ran. If they name no folder, they have not chosen the usual one. */
export function refuseUnchosenFolders(root: string, typed: Record<string, unknown> = {}, stateBranch?: string): void {
  const home = typed.definitions ? BOTS_FOLDER : freeHome(root);
  const state = stateBranch || Object(typed.state).path ? STATE_FOLDER : freeStatePath(root);
  const wanted = [
    { usual: BOTS_FOLDER, free: home, line: `definitions: ${home}` },
    { usual: STATE_FOLDER, free: state, line: `state: { path: ${state} }` },
  ].filter(({ usual, free }) => usual !== free);
  if (wanted.length === 0) return;
  const folders = wanted.map(({ usual }) => `${usual}/`).join(" and ");
  throw new Failure(
    `Forgeline's files in ${folders} would get mixed up with this repository's own, or with its build. Nothing was written. Add this to forgeline.yml, or name the usual folder there to use it anyway, then run init again:\n${wanted.map(({ line }) => line).join("\n")}`,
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
