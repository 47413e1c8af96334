import { join } from "node:path";
import matter from "gray-matter";
import { expect } from "vitest";
import { assemble } from "../../src/engine/assemble.ts";
import { guardSecrets } from "../../src/engine/guard-secrets.ts";
import { tick } from "../../src/engine/tick.ts";
import { restForge } from "../../src/github/rest/rest-forge.ts";
import { openRemote } from "../../src/store/git/open-remote.ts";
import { snapshotReader } from "../../src/store/snapshot.ts";
import { eventually } from "../support/eventually.ts";
import { test as hosted, KEY } from "../support/hosted.ts";
import { scratch } from "../support/scratch.ts";
import { pathOf, todoOf } from "../todos/world.ts";

export { call, finish } from "../support/cli.ts";
export { pathOf, todoFiles } from "../todos/world.ts";

export const HAND = "bot: hand";
export const botWith = (tools: string) => `---\ndescription: Lends a hand.\ntools: [${tools}]\n---\nYou lend a hand.\n`;
/** A thousand tokens of output cost a dollar, and input is free. */
export const PRICED = { "local:double": { input_price: 0, output_price: 1000 } };

/** Several answers' calls as one turn. */
export const together = (...answers) => ({ calls: answers.flatMap(({ calls }) => calls) });

/**
 * `host`, with the bot `hand` and with runners in this process. `reply` answers the jobs that belong to no node, and is
 * told their `todo`.
 */
export const test = hosted.extend({
  squad: ({ host }, use) =>
    use(async ({ reply, bots, files, ...options } = {}) => {
      const repo = await host({
        ...options,
        files: { "bots/hand.md": botWith("readFile"), ...files },
        bots: { ...bots, undefined: (request) => reply?.({ ...request, todo: todoOf(request.prompt) }) },
      });
      const { github } = repo;
      const frontMatter = (path: string) => matter(github.file("main", path), {}).data;
      return {
        ...repo,
        runner: (how?) => runnerOn(github, how),
        /** One run on a new machine, in which nothing may go wrong. */
        async tick(how?) {
          const outcome = await (await runnerOn(github, how)).tick();
          expect(outcome.failures).toEqual([]);
          return outcome;
        },
        todo: (id: string) => frontMatter(pathOf(id)),
        /** The records of all jobs, finished ones included. */
        records: () =>
          github
            .files("main")
            .filter((path) => /\/jobs\/.*\.md$/.test(path))
            .map(frontMatter),
        /** The todos whose jobs reached the model, in order. */
        worked: () => repo.jobs.flatMap(({ prompt }) => todoOf(prompt) ?? []),
      };
    }),
});

/** What the Action puts together, on the double's clock. GitHub calls its run alive for ever. */
async function runnerOn(github, { takes = "all" } = {}) {
  const { apiUrl, serverUrl, token } = github;
  const home = scratch();
  const env = { PATH: process.env.PATH, LOCAL_KEY: KEY };
  const url = `file://${github.gitDir}`;
  const repository = await openRemote({ dir: join(home, "run.git"), url, defaultBranch: "main" });
  const { runtime, around } = assemble({
    ...guardSecrets(env, token, snapshotReader(repository)),
    repository,
    env,
    forge: restForge({ apiUrl, serverUrl, repository: github.repository, token }),
    onGitHub: true,
    machine: async () => ({ cacheHome: home, hide: [], install: false }),
    signal: new AbortController().signal,
    stoppedAs: "cancelled",
    onProgress() {},
    runner: { takes, wakes: true, holder: { kind: "run", id: github.startRun(), attempt: 1 } },
  });
  around.now = runtime.now = () => github.settings.now().toISOString();
  return { runtime, tick: (request = {}) => tick(runtime, { observe: true, ...request }) };
}

/** Projects that the next run starts, each with a plan.md. */
export function projectFiles(...ids: string[]): Record<string, string> {
  return Object.fromEntries(
    ids.flatMap((id) => [
      [`projects/${id}/project.md`, `Do ${id}.\n`],
      [`projects/${id}/plan.md`, `The plan for ${id}.\n`],
    ]),
  );
}

/** A model that answers only when told to. `held` has a function for each call that waits. */
export function holding() {
  const held = [];
  return {
    held,
    reply: () => new Promise((resolve) => held.push(resolve)),
    reached: (count: number) => eventually(() => expect(held).toHaveLength(count)),
  };
}
