import { expect } from "vitest";
import { startsWorkflow } from "../support/action-runner.ts";
import { APPROVAL, BUILD, PLAN } from "../support/hosted.ts";
import { completedIn } from "./lifecycle.ts";

/** The runs share this machine's cores, where on GitHub each has its own. */
const PATIENT = { process: { timeout: 1_200_000 } };
const MOST_WAVES = 20;

/** Starts a run for every queued event at the same moment, and again for those that follow. Each must pass. */
async function race(repo) {
  const { github } = repo;
  for (let wave = 0; github.events.length > 0; wave++) {
    expect(wave, "The runs keep waking each other.").toBeLessThan(MOST_WAVES);
    const events = github.events.splice(0).filter((event) => startsWorkflow(github, event));
    const runs = await Promise.all(events.map((event) => repo.run(event, PATIENT)));
    expect(runs.filter(({ code }) => code !== 0).map(({ log }) => log)).toEqual([]);
  }
}

/** Each run brings a goal that exists nowhere else, and lands a claim, then a result with its work branch. */
export async function raceWithGoals(host, runs: number) {
  const ids = Array.from({ length: runs }, (_, index) => `goal-${index + 100}`);
  const build = ({ prompt }) => ({ write: { "goal.txt": /goal-\d+/.exec(prompt)[0] } });
  const settings = { limits: { parallel_jobs: runs, usd_per_day: 3 * runs + 30 } };
  const repo = await host({
    nodes: { build: BUILD },
    settings,
    bots: { build },
  });
  const { github } = repo;

  for (const goal of ids) repo.alice.runWorkflow({ goal });
  await race(repo);

  expect(ids.map((id) => repo.project(id).status)).toEqual(ids.map(() => "done"));
  expect(ids.map((id) => github.file(`forgeline/${id}`, "goal.txt"))).toEqual(ids);
  expect([repo.ran(), completedIn(repo)]).toEqual([ids.map(() => "build"), ids.map(() => "build")]);
  expect(github.threads()).toEqual([]);
}

/** Every run finds the same answer to take, the same comment to post and the same job to claim. */
export async function raceForOneAnswer(host, runs: number) {
  const repo = await host({ nodes: { plan: PLAN, approval: APPROVAL, build: BUILD, ship: { gate: "pr" } } });
  const { github } = repo;
  await repo.start();

  repo.alice.comment(1, "/approve");
  github.events.push(...Array(runs - 1).fill(github.events[0]));
  await race(repo);

  expect(repo.project()).toMatchObject({ phase: "ship", status: "waiting" });
  expect([repo.ran(), completedIn(repo)]).toEqual([
    ["plan", "build"],
    ["build", "plan"],
  ]);
  expect(github.threads()).toMatchObject([
    { kind: "issue", state: "closed" },
    { kind: "pull", state: "open" },
  ]);
  expect([repo.replies(1), repo.replies(2)]).toEqual([["Approved by @alice."], []]);
}
