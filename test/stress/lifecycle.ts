import matter from "gray-matter";
import { expect } from "vitest";
import { startsWorkflow } from "../support/action-runner.ts";
import { APPROVAL, BUILD, CHANGE, GOAL, PLAN, SHIP } from "../support/hosted.ts";

export const ASKED = "Say so in the README.";
export const README = { "README.md": "# Shop\n\nRun `node greet.mjs NAME`.\n" };
const GO_ON = /^Go on with /;
const MOST_RUNS = 20;
/** How long after a kill the next run comes. */
export const SWEEP_MINUTES = 15;

/** For `host`: a handoff, an issue, a work branch, and a pull request that goes round twice. */
export const LIFECYCLE = {
  nodes: {
    spec: { ...PLAN, output: "spec.md" },
    plan: PLAN,
    approval: APPROVAL,
    build: BUILD,
    ship: { ...SHIP, on_changes: "build" },
  },
  // A job that is done again must give the same result, so nothing here counts rounds.
  bots: {
    spec: () => ({ report: "The spec." }),
    plan: () => ({ report: "The plan." }),
    build: ({ prompt }) => ({ report: "Built.", write: prompt.includes(ASKED) ? README : CHANGE }),
  },
};
const JOBS = ["spec", "plan", "build", "build"];

/** The next event that starts a run. When there is none Alice answers what is open, and with nothing open it is over. */
export function nextEvent(repo) {
  const { github, alice } = repo;
  for (let event = github.events.shift(); event; event = github.events.shift()) {
    if (startsWorkflow(github, event)) return event;
  }
  const open = github.threads().findLast(({ state }) => state === "open");
  if (!repo.project().status) alice.runWorkflow({ goal: GOAL });
  else if (!open) return undefined;
  else if (open.kind === "issue") alice.comment(open.number, "/approve");
  else if (open.comments.some(({ author }) => author === "alice")) alice.merge(open.number, "squash");
  else alice.comment(open.number, `/changes ${ASKED}`);
  return nextEvent(repo);
}

/** Carries the lifecycle on to its end, or for so many runs. Each must pass. */
export async function carryOn(repo, runs = Infinity) {
  for (let count = 0; count < runs; count++) {
    const event = nextEvent(repo);
    if (!event) return;
    const run = await repo.run(event);
    expect(run.code, run.log).toBe(0);
    expect(count, `It does not end:\n${run.log}`).toBeLessThan(MOST_RUNS);
  }
}

/** All the help that a killed run gets: a goal's run is run again, as its red mark asks, and otherwise a sweep comes. */
export async function recover(repo, { event, runId }) {
  repo.wait(SWEEP_MINUTES);
  const run = await (event.name === "workflow_dispatch" ? repo.run(event, { rerun: runId }) : repo.sweep());
  expect(run.code, run.log).toBe(0);
}

/** Everything is there, once. Each kill may have cost one job's model calls, and one question whether to go on. */
export function expectWhole(repo, { kills }) {
  const { github } = repo;
  const paths = github.files("main");
  const threads = github.threads().map((thread) => ({ ...thread, replies: repo.replies(thread.number) }));
  const shown = { state: "closed", labels: ["forgeline"], assignees: ["alice"] };
  const questions = threads.filter(({ title }) => GO_ON.test(title));

  expect({
    project: repo.project(),
    projects: paths.filter((path) => path.endsWith("/project.md")),
    reports: [repo.state("greet/spec.md"), repo.state("greet/plan.md")],
    completed: completedIn(repo),
    unfinished: paths.filter((path) => /_forgeline\/(jobs|gates|notices)\//.test(path)),
    gates: threads.filter((thread) => !questions.includes(thread)),
    questions,
    branches: github.branches(),
    code: Object.fromEntries(["greet.mjs", "README.md"].map((path) => [path, github.file("main", path)])),
  }).toMatchObject({
    project: { phase: "done", status: "done" },
    projects: ["projects/greet/project.md"],
    reports: ["The spec.\n", "The plan.\n"],
    completed: JOBS.toSorted(),
    unfinished: [],
    gates: [
      { ...shown, kind: "issue", replies: ["Approved by @alice."] },
      {
        ...shown,
        kind: "pull",
        replies: ["@alice asked for changes. Back to build.", "The branch is updated, and ready for another look."],
      },
    ],
    questions: questions
      .slice(0, kills)
      .map(() => ({ ...shown, replies: [expect.stringMatching(/^Answered by @alice/)] })),
    branches: ["main"],
    code: { ...CHANGE, ...README },
  });
  expect(repo.jobs.length).toBeLessThanOrEqual(JOBS.length + kills);
}

/** The node of each completed job, sorted. */
export function completedIn({ github }): string[] {
  const paths = github.files("main").filter((path) => path.includes("/jobs/"));
  const jobs = paths.map((path) => matter(github.file("main", path)).data);
  return jobs.flatMap(({ node, status }) => (status === "completed" ? node : [])).sort();
}
