import { execFile } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { GIT_ENV, PACKAGE } from "../support/scratch.ts";

/** The shell of someone whose home is `home`: this Node, git, no settings and no network for npm. */
export function shellOf(home: string) {
  const npm = { npm_config_offline: "true", npm_config_update_notifier: "false", npm_config_audit: "false" };
  const env = { PATH: dirname(process.execPath) + delimiter + process.env.PATH, HOME: home, ...GIT_ENV, ...npm };
  return async (cwd: string, script: string) => (await promisify(execFile)("sh", ["-ec", script], { cwd, env })).stdout;
}

/** Makes a repository of what an install is made from. */
export async function releaseTo(to: string, sh: ReturnType<typeof shellOf>) {
  const { files } = JSON.parse(readFileSync(join(PACKAGE, "package.json"), "utf8"));
  for (const name of [...files, "package.json"]) cpSync(join(PACKAGE, name), join(to, name), { recursive: true });
  await sh(to, "git init -q && git add -A && git commit -qm Release");
}
