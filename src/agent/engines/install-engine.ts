import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rename, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import type { EngineName } from "../../core/definitions.ts";
import { Failure, messageOf } from "../../core/failure.ts";
import { CA_VARIABLES } from "../../sandbox/environment.ts";
import { turnsAcrossProcesses } from "../../store/git/take-turns.ts";
import { clip } from "../loop/text-size.ts";
import { ENGINES } from "./engines.ts";

/** What npm needs to find the user's registry. */
const FOR_NPM = /^(PATH|HOME|TMPDIR|(https?|no)_proxy|npm_config_(registry|cafile))$/i;

export function engineFolder(name: EngineName, toolsDir: string): string {
  return resolve(toolsDir, `${name}-${ENGINES[name].version}-${process.platform}-${process.arch}`);
}

/** Installs the pinned version unless it is there, and gives its folder. The folder appears whole or not at all. */
export async function installEngine(
  name: EngineName,
  toolsDir: string,
  env: NodeJS.ProcessEnv,
  signal?: AbortSignal,
): Promise<string> {
  const folder = engineFolder(name, toolsDir);
  if (existsSync(folder)) return folder;
  const engine = ENGINES[name];
  const wanted = `${engine.package}@${engine.version}`;
  await turnsAcrossProcesses(folder)(async () => {
    if (existsSync(folder)) return;
    // What a killed install left goes with it.
    const partial = `${folder}.partial`;
    await mkdir(partial, { recursive: true });
    const staging = await mkdtemp(join(partial, "npm-"));
    try {
      const flags = ["--ignore-scripts", "--include=optional", "--no-audit", "--no-fund", "--loglevel=error"];
      const passed = Object.entries(env).filter(([key]) => FOR_NPM.test(key) || CA_VARIABLES.includes(key));
      await promisify(execFile)("npm", ["install", "--prefix", staging, ...flags, wanted], {
        cwd: staging,
        env: Object.fromEntries(passed),
        signal,
      });
      // The program is an optional dependency beside the package, and npm passes over one that it cannot get.
      const packages = await readdir(dirname(join(staging, "node_modules", engine.package)));
      if (packages.length < 2) throw new Error(`npm got no program for ${process.platform} on ${process.arch}.`);
      await rename(staging, folder);
    } catch (error) {
      throw new Failure(
        `${wanted} could not be installed. Check that npm is on PATH and reaches its registry. ${clip(messageOf(error), 1000)}`,
      );
    } finally {
      await rm(partial, { recursive: true, force: true, maxRetries: 3 });
    }
  });
  return folder;
}
