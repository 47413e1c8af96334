import { execFileSync } from "node:child_process";
import { expect } from "vitest";
import { CHANGE, GOAL, STATE_BRANCH, test } from "../support/hosted.ts";

const JOBS = "requirements spec plan plan_eval plan plan_eval execute execute_eval verify extract".split(" ");

/** Alice's part, from the goal to the merge. `pass` lets GitHub and the runners do theirs. */
async function goalToMerge(repo, pass) {
  const { github, alice } = repo;
  alice.runWorkflow({ goal: GOAL });
  await pass();
  expect(repo.project()).toMatchObject({ phase: "plan_approval", status: "waiting" });
  expect(repo.thread()).toMatchObject({ number: 1, labels: ["forgeline"], assignees: ["alice"] });

  alice.comment(1, "/changes Keep the exclamation mark.");
  await pass();
  expect(repo.jobs.findLast(({ node }) => node === "plan").prompt).toContain("Keep the exclamation mark.");
  expect(repo.thread(2).body).toContain("-The plan, round 1.\n+The plan, round 2.");

  alice.comment(2, "/approve");
  await pass();
  expect(repo.thread()).toMatchObject({ number: 3, kind: "pull", state: "open", labels: ["forgeline"] });
  expect(github.file("main", "greet.mjs")).not.toBe(CHANGE["greet.mjs"]);

  alice.merge(3, "squash");
  await pass();
  expect(repo.project()).toMatchObject({ phase: "done", status: "done" });
  expect(repo.ran()).toEqual(JOBS);
  expect(github.threads().map(({ state }) => state)).toEqual(["closed", "closed", "closed"]);
  expect(github.branches()).not.toContain("forgeline/greet");
  const input = github.file("main", "greet.mjs");
  expect(execFileSync(process.execPath, ["-", "bob"], { input, encoding: "utf8" })).toBe("Hello, bob!\n");

  const told = [
    "greet: started by @alice",
    "requirements done",
    "waiting at plan_approval",
    "changes at plan_approval asked by @alice",
    "plan_approval approved by @alice",
    "execute done",
    "pull request 3 at \\w+ merged by @alice",
  ];
  expect(repo.story()).toMatch(new RegExp(told.join(".*"), "s"));
}

test.concurrent("a goal becomes a merged pull request, with one run for each event", async ({ host }) => {
  const repo = await host();
  await goalToMerge(repo, repo.settle);
  expect([repo.replies(1), repo.replies(2)]).toEqual([
    ["@alice asked for changes. Back to plan."],
    ["Approved by @alice."],
  ]);
});

test.concurrent("it does so on sweeps alone, with every handoff and comment event lost", async ({ host }) => {
  const repo = await host();
  await goalToMerge(repo, async () => {
    await repo.settle({ drop: ({ name }) => name !== "workflow_dispatch" });
    do {
      repo.wait(60);
      const run = await repo.sweep();
      expect(run.code, run.log).toBe(0);
    } while (repo.project().status === "active");
  });
});

test.concurrent("it does so with every event delivered twice at once, and no job runs twice", async ({ host }) => {
  const repo = await host();
  await goalToMerge(repo, async () => {
    // Two runs with different ids are two goals. A repeated goal is a re-run, which keeps its id.
    if (repo.github.events[0].name === "workflow_dispatch") {
      const [event] = repo.github.events.splice(0, 1);
      const rerun = repo.github.startRun();
      const runs = await Promise.all([repo.run(event, { rerun }), repo.run(event, { rerun })]);
      for (const run of runs) expect(run.code, run.log).toBe(0);
    }
    await repo.settle({ copies: 2 });
  });
  expect([repo.replies(1).length, repo.replies(2).length]).toEqual([1, 1]);
});

test.concurrent("it does so with a protected default branch and a state branch", async ({ host }) => {
  const repo = await host({ stateBranch: true });
  await goalToMerge(repo, repo.settle);
  expect(repo.github.log("main")).toEqual([expect.stringMatching(/\(#3\)$/), "Start"]);
  expect(repo.github.branches()).toEqual([STATE_BRANCH, "main"]);
});
