import { expect } from "vitest";
import { cliIn } from "../support/cli.ts";
import { APPROVAL, BUILD, PLAN, SHIP, test } from "../support/hosted.ts";
import { git, scratch } from "../support/scratch.ts";

const REWORKED = { build: BUILD, tidy: PLAN, ship: { ...SHIP, on_changes: "build" } };
const EACH_ROUND = { build: ({ round }) => ({ write: { "greet.mjs": `// ${round}\n` } }) };

/** A clone with no token, which knows nothing of what happened on GitHub. */
function terminalOf({ github }) {
  const dir = scratch();
  git(dir, "clone", "-q", github.gitDir, ".");
  github.events.splice(0);
  return cliIn(dir);
}

test("a merge outranks a rejection from a terminal that had not heard of it", async ({ host }) => {
  const repo = await host({ nodes: { build: BUILD, ship: SHIP } });
  await repo.start();
  repo.alice.merge(1, "squash");
  await terminalOf(repo).run(["reject", "greet"]);
  await repo.sweep();

  expect(repo.project().status).toBe("done");
  expect(repo.story()).toContain("merged by @alice");
});

test("a request for changes on a gate that has just closed reaches the next job", async ({ host }) => {
  const repo = await host({ nodes: { plan: PLAN, approval: APPROVAL, build: BUILD } });
  await repo.start();
  repo.bob.comment(1, "/changes keep the table");
  await terminalOf(repo).run(["approve", "greet"]);
  await repo.sweep();
  await repo.sweep();

  expect(repo.jobs.at(-1).prompt.match(/keep the table/g)).toHaveLength(1);
  expect(repo.replies(1).filter((text) => text.includes("This gate is closed"))).toHaveLength(1);
});

test("a rejection during rework stops it", async ({ host }) => {
  const repo = await host({ nodes: REWORKED, bots: EACH_ROUND });
  await repo.start();
  repo.alice.comment(1, "/changes more");
  await repo.step();
  const jobs = repo.ran().length;
  repo.alice.comment(1, "/reject");
  await repo.settle();

  expect(repo.project().status).toBe("cancelled");
  expect(repo.ran()).toHaveLength(jobs);
  expect(repo.thread(1).state).toBe("closed");
});

test("a pull request that a person opens and merges during rework ends the project", async ({ host }) => {
  const repo = await host({ github: { pullsAllowed: false }, nodes: REWORKED, bots: EACH_ROUND });
  await repo.start();
  repo.alice.comment(1, "/changes more");
  await repo.step();
  const jobs = repo.ran().length;
  repo.alice.merge(repo.alice.openPull({ head: "forgeline/greet", title: "Greet" }), "squash");
  await repo.settle();

  expect(repo.story()).toContain("merged by @alice, done");
  expect(repo.ran()).toHaveLength(jobs);
});

test("a pull request that cannot be reopened becomes a gate that a person can see", async ({ host }) => {
  const repo = await host({ nodes: { build: BUILD, ship: SHIP }, settings: { approvers: ["alice"] } });
  await repo.start();
  repo.bob.close(1);
  repo.bob.deleteBranch("forgeline/greet");

  expect((await repo.sweep()).code).toBe(0);
  expect(repo.thread(2)).toMatchObject({ state: "open", title: expect.stringContaining("The work branch is gone") });
});

test("neither a cancelled check nor a review that its author took back starts rework", async ({ host }) => {
  const repo = await host({ nodes: { build: BUILD, ship: SHIP } });
  await repo.start();
  repo.github.setCheck(repo.github.tip("forgeline/greet"), { name: "lint", conclusion: "cancelled" });
  repo.bob.review(1, { state: "changes_requested", body: "A nit" });
  repo.bob.review(1, { state: "approved" });

  expect((await repo.sweep()).outputs.changed).toBe("false");
});

test("a /cancel on an ended project does not end it again once it is reopened", async ({ host }) => {
  const repo = await host({ nodes: { plan: PLAN, approval: APPROVAL } });
  await repo.start();
  await repo.say("alice", "/reject", 1);
  await repo.say("alice", "/cancel", 1);
  repo.alice.push("main", {
    "projects/greet/project.md": repo.state("greet/project.md").replace("cancelled", "active"),
  });
  await repo.settle();

  expect(repo.project().status).toBe("waiting");
});

test("moving the state to a branch of its own keeps the squad paused", async ({ host }) => {
  const repo = await host({ nodes: { plan: PLAN, approval: APPROVAL, build: BUILD } });
  await repo.start();
  await repo.say("alice", "/pause all", 1);
  await repo.say("alice", "/approve", 1);
  repo.wait(3 * 24 * 60);
  const settings = repo.github.file("main", "forgeline.yml").replace(/^state:.*\n( .*\n)*/m, "");
  repo.alice.push("main", { "forgeline.yml": `${settings}state: { branch: forgeline-state }\n` });
  await repo.settle();

  expect(repo.ran()).toEqual(["plan"]);
  expect(repo.github.file("forgeline-state", "projects/_forgeline/control.md")).toContain("paused: true");
});
