import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { cliIn } from "../support/cli.ts";
import { GIT_ENV, scratch } from "../support/scratch.ts";

/** The CLI in a fresh clone of the double's repository, with this person's token. */
export async function cloneOf(github, login = "carol", env = {}) {
  const dir = scratch();
  await promisify(execFile)("git", ["clone", "-q", github.cloneUrlFor(login), dir], {
    env: { PATH: process.env.PATH, ...GIT_ENV },
  });
  const where = { GITHUB_SERVER_URL: github.serverUrl, GITHUB_API_URL: github.apiUrl };
  return cliIn(dir, { GH_TOKEN: github.tokenOf(login), ...where, ...env });
}
