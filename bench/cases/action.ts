import { equal } from "node:assert/strict";
import { startGitHub } from "../../test/doubles/github/index.ts";
import { startModelServer } from "../../test/doubles/model-server.ts";
import { deliver } from "../../test/support/action-runner.ts";
import type { Bench, Case } from "../case.ts";
import { history, LARGE, type Size, SMALL } from "../history.ts";
import { timeRun } from "../time-run.ts";

const ENDLESS =
  "start: work\nnodes:\n  work: { task: Write a note., max_visits: 100, branches: [{ condition: more, next: work }, { condition: enough, next: done }] }\n  done: { terminal: true }\n";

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
