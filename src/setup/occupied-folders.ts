import { existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../core/failure.ts";

/** Paths under a folder, with forward slashes. Links are listed, not followed. */
export function filesUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesUnder(join(folder, entry.name)).map((path) => `${entry.name}/${path}`) : [entry.name],
  );
}

/** The first folder that holds nothing but Forgeline's state. */
export function freeStatePath(root: string): string {
  const paths = ["projects", "forgeline-projects"];
  const free = paths.find((path) => holdsOnlyState(join(root, path)));
  if (free) return free;
  throw new Failure(
    `${paths.join("/ and ")}/ both hold other files. Name a free folder in forgeline.yml, as in "state: { path: my-folder }", then run init again.`,
  );
}

function holdsOnlyState(folder: string): boolean {
  const found = lstatSync(folder, { throwIfNoEntry: false });
  if (!found) return true;
  const isState = (name: string) => /^[._]|^inbox$/.test(name) || existsSync(join(folder, name, "project.md"));
  return found.isDirectory() && readdirSync(folder).every(isState);
}

/** All of bots/ counts as definitions, and no setting moves it. */
export function refuseForeignBots(root: string): void {
  const folder = join(root, "bots");
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
  const isDefinition = (path: string) =>
    /^(prompts|skills|tools)\/|^workflows\/.*\.ya?ml$|(^|\/)\.|^README\.md$/.test(path) ||
    (path.endsWith(".md") && readFileSync(join(folder, path), "utf8").startsWith("---"));
  const foreign = filesUnder(folder).find((path) => !isDefinition(path));
  if (foreign === undefined) return;
  throw new Failure(
    `bots/ holds other files, such as bots/${foreign}. Forgeline would read the markdown there as bots, and would not let its own bots edit that folder. Nothing was written. Move those files, or create an empty forgeline.yml to share the folder anyway, then run init again.`,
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
