import { expect, test } from "vitest";
import { finish, memorySquad } from "../support/memory-squad.ts";
import { bodyOf, keyOf, trailOf } from "./oracle/read-files.ts";
import { HOUR } from "./world/clock.ts";

// What the simulation has found, each as a story with no dice in it.

const SHIP = `name: Ship
start: build
nodes:
  build: { task: Build, next: ship }
  ship: { gate: pr, task: Merge, next: release }
  release: { gate: issue, task: Release, next: done, on_changes: build }
  done: { terminal: true }
`;

const building = (remote) => async (job) => {
  const [branch, from] = ["forgeline/quiz", remote.tips.get("forgeline/quiz")];
  const to = await remote.commitTexts(from ?? remote.tips.get("main"), "Work", [[`src/${job.id}`, "quiz"]]);
  return { ...(await finish(job)), update: { branch, from, to } };
};

test.each(["project.md", "_progress.md"])("a repeated request starts nothing while %s is broken", async (name) => {
  const { remote, push, start } = await memorySquad();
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
  const { remote, clock, run } = await memorySquad();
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
  const { remote, clock, push, run } = await memorySquad();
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
  const { remote, clock, github, lag, push, file, run, start } = await memorySquad(SHIP, { pullsAllowed: false });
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
  const { remote, github, file, run, start } = await memorySquad(SHIP, { pullsAllowed });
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
  const { remote, clock, github, run, start } = await memorySquad(SHIP, { pullsAllowed: false });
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
  const { push, file, run, start } = await memorySquad();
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

const startsRun = (key) => () => [{ kind: "run-requested", key, workflow: "project", goal: "Go" }];

test.each(["project.md", "_progress.md"])("no second run starts while the first one's %s is broken", async (name) => {
  const { push, run, file } = await memorySquad();
  await run(startsRun("a"));
  await push({ [`projects/project-1/${name}`]: "---\noops: [\n---\n" });
  await run(startsRun("b"));
  expect(file("project-2/project.md")).toBeUndefined();
});

test("a reset that lost the race to a new run does not revive the old one beside it", async () => {
  const { run, file } = await memorySquad();
  await run(startsRun("a"));
  await run(() => [{ kind: "command", command: "cancel", project: "project-1", by: "@alice" }]);
  await run(startsRun("b"));
  await run(() => [{ kind: "run-reset", key: "c", project: "project-1", visit: 1, by: "@alice" }]);
  expect([1, 2].map((number) => keyOf(file(`project-${number}/project.md`), "status"))).toEqual([
    "cancelled",
    "active",
  ]);
});

test("late news of the merge of a pull request that was never recorded does not pass the next round's gate", async () => {
  const { remote, clock, github, lag, push, file, run, start } = await memorySquad(SHIP, { pullsAllowed: false });
  const how = { work: building(remote) };
  await start(how);
  lag.ms = HOUR;
  const { number } = github.as("alice").openPull({ title: "Mine", body: "", head: "forgeline/quiz", base: "main" });
  await github.as("alice").merge(number);
  lag.ms = 0;
  await push({ "projects/quiz/project.md": `${file("quiz/project.md")}And more.\n` });
  await run(undefined, how);
  await push({ "projects/quiz/project.md": file("quiz/project.md").replace("phase: release", "phase: build") });
  clock.now += 60_000;
  await run(undefined, how);
  const merge = { kind: "pull-ended", how: "merged", project: "quiz", branch: "forgeline/quiz", by: "@alice" };
  await run(() => [{ ...merge, number, seenIn: 2 }], how);
  expect(trailOf(remote.tree("main"), "quiz")).toEqual(["build", "ship", "release", "build", "ship"]);
});
