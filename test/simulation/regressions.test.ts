import { expect, test } from "vitest";
import { projectRequest } from "../../src/engine/operations/start-project.ts";
import { realWorld } from "../../src/engine/real-world.ts";
import { tick } from "../../src/engine/tick.ts";
import { createSecretFilter } from "../../src/secrets/create-filter.ts";
import { snapshotReader } from "../../src/store/snapshot.ts";
import { memoryGitHub } from "./world/github.ts";
import { memoryRemote } from "./world/remote.ts";

// What the simulation has found, each as a story with no dice in it.

const FLOW = `name: Flow
start: plan
nodes:
  plan: { task: Plan, output: plan.md, next: review }
  review: { gate: issue, task: Approve, review: [plan.md], next: done }
  done: { terminal: true }
`;

async function world(workflow = FLOW) {
  const remote = memoryRemote();
  const github = memoryGitHub({ remote, now: Date.now, lag: () => 0, pullsAllowed: true, onDispatch() {} });
  const push = (files) => remote.push("main", "Edit", Object.entries(files));
  const file = (path) => remote.tree("main").get(`projects/${path}`);
  await push({ "bots/project-worker.md": "Work.", "bots/workflows/project.yaml": workflow });

  let runs = 0;
  /** One run of the Action. `factsOf` gives what its event adds. */
  async function run(factsOf = (_snapshot) => []) {
    const direct = async (_name, effect) => effect();
    const repository = remote.clone(direct);
    const around = {
      repository,
      read: snapshotReader(repository),
      filter: createSecretFilter({}, []),
      forge: github.forge(direct),
      now: () => new Date().toISOString(),
      signal: new AbortController().signal,
      onProgress() {},
    };
    const work = async ({ id, claim }) => ({
      kind: "job-ended",
      job: id,
      nonce: claim.nonce,
      ending: { kind: "finished", outcome: "done", summary: "Done.", report: "The plan." },
      cost: { usd: 0, tokens: 0, unpriced: 0 },
      turns: 1,
      steps: [],
    });
    const holder = { kind: "run", id: ++runs, attempt: 1 };
    const runner = { nonce: `run${runs}`, holder, takes: "all", shows: true, wakes: false };
    const snapshot = await around.read({ fetch: true });
    const runtime = { ...around, runner, world: { ...realWorld(around), work } };
    return tick(runtime, { snapshot, facts: factsOf(snapshot), observe: true });
  }
  const start = () => run((snapshot) => [projectRequest(snapshot, { key: "run-1", goal: "Quiz" })]);
  return { remote, github, push, file, run, start };
}

test.each(["project.md", "_progress.md"])("a repeated request starts nothing while %s is broken", async (name) => {
  const { remote, push, start } = await world();
  await start();
  await push({ [`projects/quiz/${name}`]: "---\noops: [\n---\n" });
  await start();
  expect([...remote.tree("main").keys()].filter((path) => path.endsWith("/project.md"))).toHaveLength(1);
});
