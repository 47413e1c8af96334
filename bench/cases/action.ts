import { equal } from "node:assert/strict";
import { type GitHub, type GitHubEvent, startGitHub } from "../../test/doubles/github/index.ts";
import { startModelServer } from "../../test/doubles/model-server.ts";
import { deliver, runAction } from "../../test/support/action-runner.ts";
import type { Bench, Case } from "../case.ts";
import { history, LARGE, type Size, SMALL } from "../history.ts";
import { timeOf } from "../time-of.mjs";

const ENDLESS =
  "start: work\nnodes:\n  work: { task: Write a note., max_visits: 100, branches: [{ condition: more, next: work }, { condition: enough, next: done }] }\n  done: { terminal: true }\n";

/** Times the main step for the newest event, on a runner that holds nothing yet. */
async function timeRun({ packageDir }: Bench, github: GitHub, outcomes: string) {
  const commits = () => github.log("main").length;
  const before = commits();
  github.requests.length = 0;
  let time = Promise.resolve(0);
  const { code, log, outputs } = await runAction(github, github.events.splice(0).pop() as GitHubEvent, {
    packageDir,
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

/** The hourly sweep, while one project waits at its plan's approval. */
const idleTick = (size: Size) => async (bench: Bench) => {
  const github = await startGitHub({ files: await history(bench, size) });
  bench.onClose(github.close);
  github.as("alice").runWorkflow({ goal: "Show spending by category" });
  await deliver(github, { packageDir: bench.packageDir });
  equal(github.threads().length, 1);
  return () => {
    github.cron();
    return timeRun(bench, github, "");
  };
};

/** One handoff: the claim, a job of two turns that writes a file, its result and the next dispatch. */
async function step(bench: Bench) {
  const model = await startModelServer(({ turn }) => ({
    calls: [
      turn === 0
        ? { name: "writeFile", input: { path: "note.txt", content: `Note ${model.requests.length}\n` } }
        : { name: "finish", input: { outcome: "done", summary: "Wrote a note.", branch: 1 } },
    ],
  }));
  bench.onClose(model.close);
  const files = {
    ...(await history(bench, SMALL)),
    "forgeline.yml": `model: local:instant\nproviders:\n  local: { base_url: "${model.url}" }\n`,
    "bots/workflows/endless.yaml": ENDLESS,
  };
  const github = await startGitHub({ files });
  bench.onClose(github.close);
  github.as("alice").runWorkflow({ goal: "Take notes", workflow: "endless" });
  return () => timeRun(bench, github, "done");
}

export default [
  { name: "Action, idle tick", aim: 12, prepare: idleTick(SMALL) },
  { name: "Action, idle tick, large", prepare: idleTick(LARGE) },
  { name: "Action, one step", aim: 30, prepare: step },
] satisfies Case[];
