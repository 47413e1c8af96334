import { equal } from "node:assert/strict";
import type { GitHub, GitHubEvent } from "../test/doubles/github/index.ts";
import { runAction } from "../test/support/action-runner.ts";
import type { Bench } from "./case.ts";
import { timeOf } from "./time-of.mjs";

/** Times the main step for the newest event, on a runner that holds nothing yet. */
export async function timeRun({ packageDir }: Bench, github: GitHub, outcomes: string) {
  const commits = () => github.log("main").length;
  const before = commits();
  github.requests.length = 0;
  let time = Promise.resolve(0);
  const { code, log, outputs } = await runAction(github, github.events.splice(0).pop() as GitHubEvent, {
    packageDir,
    // The ratio is to this Node's own start.
    node: process.execPath,
    skipPost: true,
    onStart(child) {
      time = timeOf(child);
    },
  });
  equal(code, 0, log);
  equal(
    JSON.parse(outputs.jobs)
      .map(({ outcome }) => outcome)
      .join(),
    outcomes,
    log,
  );
  return { ms: await time, note: `commits: ${commits() - before}, API calls: ${github.requests.length}` };
}
