import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { init } from "../../src/setup/init.ts";
import { newRepository, PACKAGE, scratch, writeFiles } from "../support/scratch.ts";

export const COMMIT = "0123456789abcdef0123456789abcdef01234567";
export const ADDRESS = `acme/forgeline@${COMMIT}`;
export const MAIN = ".github/workflows/forgeline.yml";

/** The real bots, schemas and action.yml, with a dist/ that only prints what the Action was given. */
export function standInPackage(dir = scratch()) {
  writeFiles(dir, {
    "dist/package.json": '{ "type": "module" }',
    "dist/action.js": 'import "./chunks/report.js";',
    "dist/post.js": 'console.log("post ran");',
    "dist/chunks/report.js": `
      const { env } = process;
      console.log("given " + JSON.stringify({
        event: env.GITHUB_EVENT_NAME, server: env.GITHUB_SERVER_URL, api: env.GITHUB_API_URL,
        repository: env.GITHUB_REPOSITORY, run: env.GITHUB_RUN_ID, timeLimit: env["INPUT_TIME-LIMIT"],
        hasToken: env["INPUT_GITHUB-TOKEN"] === "dummy-token", hasKey: Boolean(env.ANTHROPIC_API_KEY),
      }));`,
  });
  for (const path of ["bots", "action.yml", "dist/schemas", "templates/guides"])
    cpSync(join(PACKAGE, path), join(dir, path), { recursive: true });
  return dir;
}

export async function initialised(options = {}, files = undefined) {
  const all = { defaultBranch: "main", ...options };
  all.root ??= newRepository(files);
  all.packageDir ??= standInPackage();
  const read = (path) => readFileSync(join(all.root, path), "utf8");
  return { ...all, read, result: await init(all) };
}
