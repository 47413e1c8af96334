import { expect, test } from "vitest";
import { projectRequest } from "../../src/engine/operations/start-project.ts";
import { tick } from "../../src/engine/tick.ts";
import { realWorld } from "../../src/engine/world/real-world.ts";
import { createSecretFilter } from "../../src/secrets/create-filter.ts";
import { snapshotReader } from "../../src/store/snapshot.ts";
import { bodyOf, trailOf } from "./oracle/read-files.ts";
import { HOUR, virtualClock } from "./world/clock.ts";
import { memoryGitHub } from "./world/github.ts";
import { memoryRemote } from "./world/remote.ts";
import { memoryWorkspaces } from "./world/workspaces.ts";

// What the simulation has found, each as a story with no dice in it.

const FLOW = `name: Flow
start: plan
nodes:
  plan: { task: Plan, output: plan.md, next: review }
  review: { gate: issue, task: Approve, review: [plan.md], next: done }
  done: { terminal: true }
`;

const SHIP = `name: Ship
start: build
nodes:
  build: { task: Build, next: ship }
  ship: { gate: pr, task: Merge, next: release }
  release: { gate: issue, task: Release, next: done, on_changes: build }
  done: { terminal: true }
`;

const direct = async (_name, effect) => effect();

const finish = async ({ id, claim }, summary = "Done.") => ({
  kind: "job-ended",
  job: id,
  nonce: claim.nonce,
  ending: { kind: "finished", outcome: "done", summary, report: summary },
  cost: { usd: 0, tokens: 0, unpriced: 0 },
  turns: 1,
  steps: [],
});

const building = (remote) => async (job) => {
  const [branch, from] = ["forgeline/quiz", remote.tips.get("forgeline/quiz")];
  const to = await remote.commitTexts(from ?? remote.tips.get("main"), "Work", [[`src/${job.id}`, "quiz"]]);
  return { ...(await finish(job)), update: { branch, from, to } };
};

async function world(workflow = FLOW, { pullsAllowed = true } = {}) {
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

test.each(["project.md", "_progress.md"])("a repeated request starts nothing while %s is broken", async (name) => {
  const { remote, push, start } = await world();
  await start();
  await push({ [`projects/quiz/${name}`]: "---\noops: [\n---\n" });
  await start();
  expect([...remote.tree("main").keys()].filter((path) => path.endsWith("/project.md"))).toHaveLength(1);
});

const spawns =
  (...keys) =>
  () =>
    keys.map((key) => ({ kind: "job-requested", key, bot: "project-worker", message: key, by: "@alice" }));
const resultsIn = (remote) =>
  [...remote.tree("main")]
    .filter(([path]) => path.includes("/jobs/"))
    .map(([, text]) => bodyOf(text).split("\n")[0])
    .sort();

test("a runner that claims a job again does not take its first try's result for the second's", async () => {
  const { remote, clock, run } = await world();
  let wake: (() => void) | undefined;
  const work = (job) => {
    if (job.message === "quick") {
      clock.now += HOUR;
      return finish(job, "quick");
    }
    if (!wake) return new Promise((resolve) => (wake = () => resolve(finish(job, "first try"))));
    wake();
    return new Promise(setImmediate).then(() => finish(job, "second try"));
  };
  await run(spawns("quick", "slow"), { work });
  expect(resultsIn(remote)).toEqual(["quick", "second try"]);
});

test("a result that waits behind its runner's slow push keeps its claim", async () => {
  const { remote, clock, push, run } = await world();
  let [pushes, wake, tries] = [0, undefined, 0];
  const work = (job) =>
    job.message === "quick" || ++tries > 1
      ? finish(job, job.message)
      : new Promise((resolve) => (wake = () => resolve(finish(job, "slow"))));
  const network = async (name, effect) => {
    if (name === "push" && ++pushes === 2) {
      wake();
      clock.now += HOUR;
      await push({ "README.md": "A race." });
      await new Promise(setImmediate);
    }
    return effect();
  };
  await run(spawns("quick", "slow"), { network, work });
  expect([tries, resultsIn(remote)]).toEqual([1, ["quick", "slow"]]);
});

test("a merge that is seen after its gate was passed as unchanged does not take the project back", async () => {
  const { remote, clock, github, lag, push, file, run, start } = await world(SHIP, { pullsAllowed: false });
  await start({ work: building(remote) });
  lag.ms = HOUR;
  const { number } = github.as("alice").openPull({ title: "Mine", body: "", head: "forgeline/quiz", base: "main" });
  await github.as("alice").merge(number);
  await push({ "projects/quiz/project.md": `${file("quiz/project.md")}And more.\n` });
  await run();
  expect(trailOf(remote.tree("main"), "quiz")).toEqual(["build", "ship", "release"]);
  clock.now += HOUR;
  await run();
  expect(trailOf(remote.tree("main"), "quiz")).toEqual(["build", "ship", "release"]);
});

test.each([
  ["its pull request", true, { number: 1 }],
  ["a branch with no pull request", false, { visit: 2 }],
])("late news of the merge of %s does not pass the next round's gate", async (_, pullsAllowed, which) => {
  const { remote, github, file, run, start } = await world(SHIP, { pullsAllowed });
  const how = { work: building(remote) };
  const merge = () => [
    { kind: "pull-ended", how: "merged", project: "quiz", branch: "forgeline/quiz", by: "@alice", ...which },
  ];
  await start(how);
  if (pullsAllowed) await github.as("alice").merge(1);
  await run(merge, how);
  github.as("alice").comment(2, "/changes More");
  await run(undefined, how);
  const waiting = file("quiz/_progress.md");
  expect(trailOf(remote.tree("main"), "quiz")).toEqual(["build", "ship", "release", "build", "ship"]);
  await run(merge, how);
  expect(file("quiz/_progress.md")).toBe(waiting);
});

test("a runner whose clock is behind does not take an earlier round's merge for the answer to its gate", async () => {
  const { remote, clock, github, run, start } = await world(SHIP, { pullsAllowed: false });
  const how = { work: building(remote) };
  await start(how);
  const { number } = github.as("alice").openPull({ title: "Mine", body: "", head: "forgeline/quiz", base: "main" });
  await github.as("alice").merge(number);
  await run(undefined, how);
  github.as("alice").comment(number + 1, "/changes More");
  clock.now -= 60_000;
  await run(undefined, how);
  clock.now += 120_000;
  await run(undefined, how);
  expect(trailOf(remote.tree("main"), "quiz")).toEqual(["build", "ship", "release", "build", "ship"]);
});

test("a project is charged for a child that ended while its file was broken", async () => {
  const { push, file, run, start } = await world();
  let whole = "";
  const work = async (job, _snapshot, submit) => {
    if (job.cause === "spawn") {
      whole = file("quiz/project.md");
      await push({ "projects/quiz/project.md": "---\noops: [\n---\n" });
      return { ...(await finish(job)), cost: { usd: 0.75, tokens: 0, unpriced: 0 } };
    }
    const parent = { job: job.id, nonce: job.claim.nonce, depth: 1, usd: 1, spawns: 0 };
    await submit([{ kind: "job-requested", key: "help", bot: "project-worker", message: "Help", by: job.id, parent }]);
    return finish(job);
  };
  await start({ work });
  await push({ "projects/quiz/project.md": whole });
  await run();
  expect(file("quiz/_progress.md")).toContain("usd: 0.75");
});
