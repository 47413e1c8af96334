import { equal } from "node:assert/strict";
import { startGitHub } from "../../test/doubles/github/index.ts";
import { startModelServer } from "../../test/doubles/model-server.ts";
import { deliver } from "../../test/support/action-runner.ts";
import type { Bench, Case } from "../case.ts";
import { history, LARGE, type Size, SMALL } from "../history.ts";
import { timeRun } from "../time-run.ts";

const ASK = "start: ask\nnodes:\n  ask: { gate: issue, task: Approve it., next: done }\n  done: { terminal: true }\n";
const ENDLESS =
  "start: work\nnodes:\n  work: { task: Write a note., max_visits: 100, branches: [{ condition: more, next: work }, { condition: enough, next: done }] }\n  done: { terminal: true }\n";

/** The hourly sweep, while projects wait at an approval. */
const idleTick =
  (size: Size, gates = 1) =>
  async (bench: Bench) => {
    const files = { ...(await history(bench, size)), "bots/workflows/ask.yaml": ASK };
    for (let index = 0; index < gates; index++)
      files[`projects/ask${index}/project.md`] = `---\nworkflow: ask\n---\nShow spending by category ${index}.\n`;
    const github = await startGitHub({
      files,
      rateLimits: { callsAnHour: Infinity, createsAMinute: Infinity, createsAnHour: Infinity },
    });
    bench.onClose(github.close);
    for (let sweep = 0; sweep < gates && github.threads().length < gates; sweep++) {
      github.cron();
      await deliver(github, { packageDir: bench.packageDir });
    }
    equal(github.threads().length, gates);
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
  { name: "Action, idle tick, 100 open gates", prepare: idleTick(SMALL, 100) },
  { name: "Action, idle tick, large", aim: 20, prepare: idleTick(LARGE) },
  { name: "Action, one step", aim: 30, prepare: step },
] satisfies Case[];
