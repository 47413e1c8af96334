import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

/** A program's path, from .tools/bin (which .ci/run fills) or from PATH. */
export function findTool(name) {
  const folders = [resolve(import.meta.dirname, "../../.tools/bin"), ...(process.env.PATH ?? "").split(delimiter)];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

/** A program's path. Without the program the test is skipped, or fails under FORGELINE_REQUIRE_TOOLS=1. */
export function needTool(context, name) {
  const path = findTool(name);
  if (path) return path;
  const reason = `${name} is not installed; .ci/run installs it`;
  if (process.env.FORGELINE_REQUIRE_TOOLS === "1") throw new Error(reason);
  // The default reporter counts skipped tests without saying why.
  process.stderr.write(`Skipped "${context.task.name}": ${reason}\n`);
  return context.skip(reason);
}

/** GitHub runs an Action on Node 24. Where .ci/run has not installed that, this Node stands in. */
export function actionNode() {
  const path = resolve(".tools/node24/bin/node");
  return existsSync(path) || process.env.FORGELINE_REQUIRE_TOOLS === "1" ? path : process.execPath;
}
