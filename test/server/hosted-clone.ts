import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { cliIn } from "../support/cli.ts";
import { KEY } from "../support/hosted.ts";
import { scratch } from "../support/scratch.ts";

/** Bob's clone of a repository on the GitHub double, with his token and the model's key. */
export async function hostedClone({ github }, env = {}) {
  const dir = scratch();
  await promisify(execFile)("git", ["clone", "-q", github.cloneUrlFor("bob"), dir]);
  return cliIn(dir, {
    LOCAL_KEY: KEY,
    GITHUB_TOKEN: github.tokenOf("bob"),
    GITHUB_SERVER_URL: github.serverUrl,
    GITHUB_API_URL: github.apiUrl,
    ...env,
  });
}
