import { expect } from "vitest";
import { test } from "../support/hosted.ts";
import { runKilled } from "./kill-switch.ts";
import { carryOn, completedIn, expectWhole, LIFECYCLE, nextEvent, recover, SWEEP_MINUTES } from "./lifecycle.ts";

/** The lifecycle's runs, in order, each with the event that starts it. */
const RUNS = [
  ["takes the goal", "workflow_dispatch"],
  ["is handed the plan", "repository_dispatch"],
  ["takes the approval", "issue_comment"],
  ["takes the request for changes", "issue_comment"],
  ["hears of the merge", "pull_request"],
  ["takes the merge", "push"],
].map(([name, trigger], before) => ({ name, trigger, before }));

const DEATHS = [
  // A machine that is lost at a read, or at a local command, leaves what the write before it left.
  { how: "with its machine, at a write", among: /^(?!GET |.*git-upload-pack$)/, skipPost: true },
  { how: "ahead of its post step, at any call", among: undefined, skipPost: false },
];

test.concurrent.for(RUNS)(
  "the run that $name may be killed at each call",
  async ({ name, trigger, before }, { host }) => {
    const repo = await host(LIFECYCLE);
    const { github } = repo;
    await carryOn(repo, before);
    const event = nextEvent(repo);
    expect(event.name).toBe(trigger);
    const [rewind, jobs] = [github.checkpoint(), repo.jobs.length];
    const aftermaths = new Set();

    for (const { how, among, skipPost } of DEATHS) {
      for (let nth = 1; ; nth++) {
        rewind();
        repo.jobs.length = jobs;
        github.requests.length = 0;
        const run = await runKilled(repo, event, { nth, among }, { skipPost });
        if (!run.fatal) {
          expect(run.code, run.log).toBe(0);
          expect(nth).toBeGreaterThan(1);
          console.log(`The run that ${name} was killed ${nth - 1} times ${how}.`);
          break;
        }
        const where = `Killed ${how}: ${run.fatal}, number ${nth}.\n${run.log}`;
        expect(run.code, where).toBeNull();
        expect(run.log, where).not.toContain("::error");
        // A result that has got as far as its push is not paid for twice.
        if (!skipPost && /git push|receive-pack/.test(run.fatal))
          expect(completedIn(repo), where).toEqual(repo.ran().sort());

        // The machine is gone by now, so two kills that leave the same behind have the same sequel.
        const aftermath = aftermathOf(repo);
        if (aftermaths.has(aftermath)) continue;
        aftermaths.add(aftermath);
        await seeThrough(repo, run).catch((error) => {
          error.message = `${where}\n${error.message}`;
          throw error;
        });
      }
    }
  },
);

async function seeThrough(repo, run) {
  await recover(repo, run);
  await carryOn(repo);
  expectWhole(repo, { kills: 1 });
  repo.wait(-SWEEP_MINUTES);
}

function aftermathOf({ github, story, jobs }): string {
  const writes = github.requests.flatMap(({ method, path }) => (method === "GET" ? [] : `${method} ${path}`));
  return JSON.stringify([story(), github.branches(), writes, jobs.length]);
}
