import { projectRequest } from "../../src/engine/operations/start-project.ts";
import { tick } from "../../src/engine/tick.ts";
import { realWorld } from "../../src/engine/world/real-world.ts";
import { createSecretFilter } from "../../src/secrets/create-filter.ts";
import { snapshotReader } from "../../src/store/snapshot.ts";
import { virtualClock } from "../simulation/world/clock.ts";
import { memoryGitHub } from "../simulation/world/github.ts";
import { memoryRemote } from "../simulation/world/remote.ts";
import { memoryWorkspaces } from "../simulation/world/workspaces.ts";

const FLOW = `name: Flow
start: plan
nodes:
  plan: { task: Plan, output: plan.md, next: review }
  review: { gate: issue, task: Approve, review: [plan.md], next: done }
  done: { terminal: true }
`;

export const direct = async (_name, effect) => effect();

export const finish = async ({ id, claim }, summary = "Done.") => ({
  kind: "job-ended",
  job: id,
  nonce: claim.nonce,
  ending: { kind: "finished", outcome: "done", summary, report: summary },
  cost: { usd: 0, tokens: 0, unpriced: 0 },
  turns: 1,
  steps: [],
});

/** A squad on the simulation's remote, GitHub and clock, with no dice. */
export async function memorySquad(workflow = FLOW, { pullsAllowed = true } = {}) {
  const lag = { ms: 0 };
  const remote = memoryRemote();
  const clock = virtualClock(Date.parse("2030-01-01T09:00Z"));
  const github = memoryGitHub({ remote, now: () => clock.now, lag: () => lag.ms, pullsAllowed, onDispatch() {} });
  const push = (files) => remote.push("main", "Edit", Object.entries(files));
  const file = (path) => remote.tree("main").get(`projects/${path}`);
  await push({ "bots/project-worker.md": "Work.", "bots/workflows/project.yaml": workflow });

  let runs = 0;
  /** One run of the Action. `factsOf` gives what its event adds. */
  async function run(factsOf = (_snapshot) => [], { network = direct, work = (job) => finish(job) } = {}) {
    const repository = remote.clone(network);
    const around = {
      repository,
      read: snapshotReader(repository),
      filter: createSecretFilter({}, []),
      forge: github.forge(direct),
      now: clock.iso,
      signal: new AbortController().signal,
      onProgress() {},
      workspaces: async () => memoryWorkspaces({ remote, github, count() {} }, repository),
    };
    const holder = { kind: "run", id: ++runs, attempt: 1 };
    const runner = { nonce: `run${runs}`, holder, takes: "all", shows: true, wakes: false };
    const snapshot = await around.read({ fetch: true });
    const runtime = { ...around, runner, world: { ...realWorld(around), work } };
    return tick(runtime, { snapshot, facts: factsOf(snapshot), observe: true });
  }
  const start = (how) => run((snapshot) => [projectRequest(snapshot, { key: "run-1", goal: "Quiz" })], how);
  return { remote, clock, github, lag, push, file, run, start };
}
