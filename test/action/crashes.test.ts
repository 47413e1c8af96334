import { expect } from "vitest";
import { runKilled } from "../stress/kill-switch.ts";
import { carryOn, expectWhole, LIFECYCLE, nextEvent, recover } from "../stress/lifecycle.ts";
import { raceWithGoals } from "../stress/race.ts";
import { test } from "../support/hosted.ts";

// A sample of `npm run test:stress`.

test.concurrent("a lifecycle ends whole after a machine is lost in each of its stages", async ({ host }) => {
  const repo = await host(LIFECYCLE);
  // Each kill comes after so many undisturbed runs.
  const points = [
    { after: 1, among: /POST .*\/issues$/ },
    { after: 0, among: /POST .*\/pulls$/ },
    { after: 0, among: /PATCH .*\/issues\/2$/ },
    { after: 1, among: /POST .*git-receive-pack$/ },
  ];
  for (const { after, among } of points) {
    await carryOn(repo, after);
    const run = await runKilled(repo, nextEvent(repo), { nth: 1, among }, { skipPost: true });
    expect(run.code, `${among}\n${run.log}`).toBeNull();
    await recover(repo, run);
  }
  // None of these calls comes between a model's answer and its push, so none costs anything.
  expectWhole(repo, { kills: 0 });
});

test.concurrent("four runs with a goal each lose none, and do each once", ({ host }) => raceWithGoals(host, 4));
