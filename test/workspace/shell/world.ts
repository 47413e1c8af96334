import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { readSettings } from "../../../src/files/settings.ts";
import { createSecretFilter } from "../../../src/secrets/create-filter.ts";
import { openRemote } from "../../../src/store/git/open-remote.ts";
import { gitWorkspaces } from "../../../src/workspace/git-workspaces.ts";
import { openShell } from "../../../src/workspace/shell/open-shell.ts";
import { newOrigin } from "../../store/git-worlds.ts";
import { scratch, writeFiles } from "../../support/scratch.ts";

export const BRANCH = "forgeline/quiz";
const isState = (path) => path.startsWith("projects/");

/** A repository and a machine, on which jobs are opened. `config` is forgeline.yml. */
export async function newWorld(files, config = {}, { env: extra = {}, ...more } = {}) {
  const origin = newOrigin(files);
  const workspaces = gitWorkspaces(await openRemote({ dir: scratch(), url: origin.url }));
  const { value: settings, problems } = readSettings("forgeline.yml", Buffer.from(JSON.stringify(config)));
  if (!settings) throw new Error(JSON.stringify(problems));
  const env = { HOME: scratch(), PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, ...extra };
  const machine = { env, cacheRoot: join(scratch(), "cache"), hide: [], install: false, ...more };
  const progress = [];

  async function job(branch = undefined, overrides = {}) {
    const worktree = await workspaces.open({ branch, onConflict: "keep", isState });
    const shell = openShell({
      ...{ machine, settings, worktree, workspaces, isState, filter: createSecretFilter(env), label: "job-1" },
      signal: new AbortController().signal,
      onProgress: (text) => progress.push(text),
      ...overrides,
    });
    onTestFinished(() => shell.close().then(worktree.close));
    const run = (run, { secrets = [], hosts = [], ...options } = {}) =>
      shell.run({ run, secrets, hosts }, { timeoutMs: 60_000, ...options });
    return {
      worktree,
      shell,
      run,
      bash: async (line) => (await run(line, { byBot: true })).output,
      write: (files) => writeFiles(worktree.dir, files),
      changed: async () => (await worktree.changes("job")).map(({ path }) => path),
    };
  }

  const setups = () => progress.filter((text) => text.startsWith("Running setup")).length;
  return { origin, machine, progress, job, setups };
}
