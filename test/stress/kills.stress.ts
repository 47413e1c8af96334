import { expect } from "vitest";
import { test } from "../support/hosted.ts";
import { runKilled } from "./kill-switch.ts";
import { carryOn, completedIn, expectWhole, LIFECYCLE, nextEvent, recover } from "./lifecycle.ts";

/** The lifecycle's runs, in order, each with the event that starts it. */
const RUNS = [
  ["takes the goal", "workflow_dispatch"],
  ["is handed the plan", "repository_dispatch"],
  ["takes the approval", "issue_comment"],
  ["takes the request for changes", "issue_comment"],
  ["hears of the merge", "pull_request"],
  ["takes the merge", "repository_dispatch"],
].map(([name, trigger], before) => ({ name, trigger, before }));

/** Whatever is not a read. A machine that is lost at any other call leaves what the write before it left. */
const WRITES = /^(?!GET |.*git-upload-pack$)/;

test.concurrent.for(RUNS)(
  "the run that $name may be killed at any call, with its post step to follow",
  (run, { host, task }) => killAtEach(host, task, run),
);

test.concurrent.for(RUNS)("the run that $name may lose its machine at any write", (run, { host, task }) =>
  killAtEach(host, task, run, { among: WRITES, skipPost: true }),
);

async function killAtEach(host, task, { trigger, before }, { among = undefined, skipPost = false } = {}) {
  const repo = await host(LIFECYCLE);
  const { github } = repo;
  await carryOn(repo, before);
  const event = nextEvent(repo);
  expect(event.name).toBe(trigger);
  const [rewind, jobs] = [github.checkpoint(), repo.jobs.length];
  const aftermaths = new Set();

  for (let nth = 1; ; nth++) {
    github.requests.length = 0;
    const run = await runKilled(repo, event, { nth, among }, { skipPost });
    if (!run.fatal) {
      expect(run.code, run.log).toBe(0);
      expect(nth).toBeGreaterThan(1);
      console.log(`${task.name}: ${nth - 1} kills, ${aftermaths.size} different aftermaths`);
      return;
    }
    const where = `Killed at call ${nth}, ${run.fatal}:\n${run.log}`;
    expect.soft(run.code, where).toBeNull();
    expect.soft(run.log, where).not.toContain("::error");

    // A result that has got as far as its push is never paid for twice.
    if (!skipPost && repo.jobs.length > jobs && /git push|receive-pack/.test(run.fatal)) {
      expect.soft(completedIn(repo), where).toEqual(repo.ran().sort());
    }

    // The machine is gone by now, so two kills that leave the same behind have the same sequel.
    const aftermath = aftermathOf(repo);
    if (!aftermaths.has(aftermath)) {
      aftermaths.add(aftermath);
      try {
        await recover(repo, run);
        await carryOn(repo);
        expectWhole(repo, { kills: 1 });
      } catch (error) {
        expect.soft(error.actual ?? error, `${error.message}\n${where}`).toEqual(error.expected);
      }
      repo.wait(-15);
    }
    rewind();
    repo.jobs.length = jobs;
  }
}

function aftermathOf({ github, story, jobs }): string {
  const writes = github.requests.flatMap(({ method, path }) => (method === "GET" ? [] : `${method} ${path}`));
  return JSON.stringify([story(), github.branches(), writes, jobs.length]);
}
