import { readFileSync } from "node:fs";
import { createRequire, findPackageJSON } from "node:module";
import { dirname, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";

/**
 * Tells the running program from others: its main script's path in its package, which a deployment to a new folder
 * keeps, or with no package from `root`. It is empty when there is no script, as in a REPL.
 */
export function programName(root: string): string {
  const script = mainScript();
  if (!script) return "";
  const manifest = findPackageJSON(pathToFileURL(script));
  const name = manifest?.endsWith("package.json") && JSON.parse(readFileSync(manifest, "utf8").trim()).name;
  return manifest && name ? `${name}:${relative(dirname(manifest), script)}` : relative(root, script);
}

/** `node .`, `node bot` and a link all start one file. */
function mainScript(): string | undefined {
  const typed = process.argv[1];
  try {
    return typed && createRequire(resolve(typed)).resolve(resolve(typed));
  } catch {
    return undefined;
  }
}
