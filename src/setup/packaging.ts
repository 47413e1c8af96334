import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

// The repository's own build must not take Forgeline's folders for part of its package.

export const NPM_IGNORE = "# Keeps this folder out of the repository's npm package.\n*\n";

function textOf(root: string, name: string): string | undefined {
  return existsSync(join(root, name)) ? readFileSync(join(root, name), "utf8") : undefined;
}

/** Setuptools takes each top folder whose name Python could import for a package, and refuses to build with several. */
export function discoversPackages(root: string): boolean {
  const project = textOf(root, "pyproject.toml");
  if (project === undefined) return existsSync(join(root, "setup.py"));
  return !/^\s*build-backend\s*=\s*["'](?!setuptools)/m.test(project);
}

/** With no list of `files`, `npm publish` takes all that git does not ignore: plans and transcripts too. */
export function publishesEverything(root: string): boolean {
  try {
    const manifest = JSON.parse(textOf(root, "package.json") ?? "");
    return !manifest.private && !manifest.files;
  } catch {
    return false;
  }
}
