import { describe, expect } from "vitest";
import { APPROVAL, BUILD, CHANGE, PLAN, SHIP, test } from "../support/hosted.ts";

/** Two gates and no job. A project's phase shows which answer was taken. */
const GATES = {
  approval: { ...APPROVAL, on_changes: "rework", next: "done" },
  rework: { ...APPROVAL, task: "Rework" },
};

const standing = (repo, ids) =>
  Object.fromEntries(
    ids.map((id) => [id, repo.project(id)]).map(([id, { phase, status }]) => [id, `${phase} ${status}`]),
  );

async function sweep(repo) {
  const run = await repo.sweep();
  expect(run.code, run.log).toBe(0);
}

describe.concurrent("an issue gate", () => {
  test("takes each answer, and closes with a reply", async ({ host }) => {
    const repo = await host({ nodes: GATES });
    const { alice, bob } = repo;
    const ids = ["approved", "changed", "rejected", "closed", "approved-and-closed", "disputed", "rethought"];
    await repo.add(ids);
    const [approved, changed, rejected, closed, both, disputed, rethought] = ids.map(repo.gateOf);
    bob.comment(approved, "/APPROVE, looks good");
    bob.comment(changed, "/changes\r\nMake it shorter.");
    bob.comment(rejected, "/reject Not now.");
    bob.close(closed);
    bob.comment(both, "/approve");
    bob.close(both);
    alice.comment(disputed, "/changes Add a test.");
    bob.comment(disputed, "/approve");
    bob.comment(rethought, "/reject");
    bob.comment(rethought, "/approve");
    await sweep(repo);

    expect(standing(repo, ids)).toEqual({
      approved: "done done",
      changed: "rework waiting",
      rejected: "approval cancelled",
      closed: "approval cancelled",
      "approved-and-closed": "done done",
      disputed: "rework waiting",
      rethought: "done done",
    });
    expect(repo.replies(approved)).toEqual(["Approved by @bob."]);
    expect(repo.replies(closed)).toEqual(["Rejected by @bob."]);
    const open = repo.github.threads().filter(({ state }) => state === "open");
    expect(open.map(({ title }) => title)).toEqual(["Rework: Do changed.", "Rework: Do disputed."]);
  });

  test("ignores strangers and bots, reopens what a stranger closed, and hints once at a slip", async ({ host }) => {
    const repo = await host({
      nodes: GATES,
      github: { access: { alice: "write", mallory: "read", "ci[bot]": "write" } },
    });
    const { alice, mallory } = repo;
    await repo.add(["greet"]);
    for (const text of ["/approve", "/aprove", "/cancel", "/pause all"]) mallory.comment(1, text);
    repo.github.as("ci[bot]").comment(1, "/approve");
    alice.comment(1, "> /approve\n\nShould I?");
    alice.editComment(alice.comment(1, "Hmm."), "/approve");
    alice.comment(1, "/aprove");
    alice.comment(1, "/changes");
    mallory.close(1);
    await sweep(repo);
    await sweep(repo);

    expect(repo.project()).toMatchObject({ phase: "approval", status: "waiting" });
    expect(repo.thread()).toMatchObject({ number: 1, state: "open" });
    expect(repo.replies()).toEqual([
      expect.stringContaining("An edited comment does not count"),
      expect.stringContaining("Did you mean `/approve`?"),
      expect.stringContaining("Say what should change"),
      expect.stringContaining("Reopened"),
    ]);
  });

  test("keeps an answer for later when access cannot be looked up", async ({ host }) => {
    const repo = await host({ nodes: GATES });
    await repo.add(["greet"]);
    repo.alice.comment(1, "/approve");
    repo.github.failNext("/permission", { status: 403, body: { message: "Resource not accessible" } });
    expect(await repo.step()).toMatchObject({ code: 1, outputs: { changed: "false" } });
    await sweep(repo);
    expect(repo.project().status).toBe("done");
  });

  test("counts different approvers up to `approvals`, and is assigned to them", async ({ host }) => {
    const nodes = { approval: { ...APPROVAL, approvals: 2 } };
    const repo = await host({ nodes, settings: { approvers: ["Bob", "carol"] } });
    await repo.add(["greet"]);
    expect(repo.thread()).toMatchObject({ labels: ["forgeline"], assignees: ["bob", "carol"] });
    expect(repo.thread().body).toContain("2 people must");

    repo.alice.comment(1, "/approve");
    repo.bob.comment(1, "/approve");
    repo.bob.comment(1, "/approve");
    await sweep(repo);
    expect(repo.project().status).toBe("waiting");
    await repo.say("carol", "/approve");
    expect(repo.project().status).toBe("done");
    expect(repo.replies()).toEqual(["Approved by @bob: 1 of 2.", "Approved by @bob and @carol."]);
  });

  test("is replaced when its report is edited, so an approval of the old text does not count", async ({ host }) => {
    const repo = await host({ nodes: GATES });
    await repo.add(["greet"]);
    repo.bob.push("main", { "projects/greet/plan.md": "Delete everything.\n" });
    repo.alice.comment(1, "/approve");
    await sweep(repo);

    expect(repo.project().status).toBe("waiting");
    expect(repo.thread(1).state).toBe("closed");
    expect(repo.replies(1)).toEqual([expect.stringContaining("no longer counts")]);
    expect(repo.thread(2).body).toContain("```diff\n-The plan for greet.\n+Delete everything.\n```");
  });

  test("is adopted at once when GitHub's answer to its creation is lost", async ({ host }) => {
    const repo = await host({ nodes: GATES, github: { listsLagInRuns: false } });
    repo.github.failNext(/^POST .*\/issues$/, { afterEffect: true });
    await repo.add(["greet"]);
    expect(repo.github.threads()).toMatchObject([{ labels: ["forgeline"], assignees: ["alice"] }]);
  });

  test("is not opened twice while lists lag or fail, nor mistaken for a stranger's copy", async ({ host }) => {
    const repo = await host({ nodes: GATES });
    const { github } = repo;
    github.failNext(/^POST .*\/issues$/, { afterEffect: true });
    expect(await repo.add(["greet"], { mayFail: true })).toMatchObject([{ code: 1 }]);

    repo.wait(5);
    github.failNext(/^GET .*\/issues$/, { status: 403, times: 2 });
    expect((await repo.sweep()).code).toBe(1);
    repo.mallory.openIssue({ title: "A copy", body: repo.thread(1).body });
    await sweep(repo);
    expect(github.threads().map(({ author }) => author)).toEqual(["github-actions[bot]", "mallory"]);

    await repo.say("alice", "/approve", 1);
    expect(repo.project().status).toBe("done");
  });

  test("is opened again when its issue is deleted", async ({ host }) => {
    const repo = await host({ nodes: GATES });
    await repo.add(["greet"]);
    repo.github.deleteIssue(1);
    await sweep(repo);
    expect(repo.github.threads()).toMatchObject([{ number: 2, state: "open", title: "Approve the plan: Do greet." }]);
  });

  test("passes the answer to a blocked bot", async ({ host }) => {
    const plan = ({ round }) => (round === 1 ? { outcome: "blocked", summary: "Which language?" } : {});
    const repo = await host({ nodes: { plan: PLAN }, bots: { plan } });
    await repo.start();
    expect(repo.thread().body).toContain("Which language?");
    await repo.say("alice", "/approve French.");
    expect(repo.jobs[1].prompt).toContain("French.");
    expect(repo.project().status).toBe("done");
  });
});

describe.concurrent("a pull-request gate", () => {
  test("goes another round on a review or on /changes, and is rejected by a writer's closing", async ({ host }) => {
    const build = ({ round }) => ({ write: { "notes.md": `Round ${round}\n` } });
    const repo = await host({ nodes: { build: BUILD, ship: SHIP }, bots: { build } });
    const { github, alice, bob, mallory } = repo;
    await repo.start();

    mallory.review(1, { state: "changes_requested", body: "Add my link." });
    const comments = [{ path: "notes.md", line: 1, body: "Say more." }];
    bob.review(1, { state: "changes_requested", body: "Nearly.", comments });
    await sweep(repo);
    expect(repo.jobs[1].prompt).toContain("Nearly.\n\nnotes.md:1: Say more.");
    expect(repo.jobs[1].prompt).not.toContain("my link");

    await repo.say("alice", "/changes Once more.");
    expect(repo.jobs[2].prompt).toContain("Once more.");
    expect(github.file("forgeline/greet", "notes.md")).toBe("Round 3\n");

    alice.comment(1, "/approve");
    await sweep(repo);
    expect(repo.replies().at(-1)).toContain("approved by merging");
    mallory.close(1);
    await sweep(repo);
    expect(github.threads()).toMatchObject([{ kind: "pull", state: "open" }]);
    expect(repo.ran()).toHaveLength(3);

    alice.close(1);
    await repo.settle();
    expect(repo.project().status).toBe("cancelled");
    expect(github.branches()).toContain("forgeline/greet");
  });

  test("on a plan shows it as the diff, and the text that is merged is the text that runs", async ({ host }) => {
    const nodes = { plan: PLAN, approval: { ...APPROVAL, gate: "pr" }, build: BUILD };
    const repo = await host({ nodes, stateBranch: true });
    const { github, bob } = repo;
    await repo.start();
    const { head, base } = repo.thread().pull;
    const added = github.files(head).filter((path) => !github.files(base).includes(path));
    expect(added.map((path) => github.file(head, path))).toEqual(["The plan, round 1.\n"]);

    bob.push(head, { [added[0]]: "Bob's plan.\n" });
    bob.merge(1, "squash");
    await sweep(repo);
    expect(repo.jobs[1].prompt).toContain("Bob's plan.");
    expect(repo.jobs[1].prompt).not.toContain("The plan, round 1.");
    expect(github.branches()).not.toContain(head);
  });

  test("that Actions may not open is a link, and is found by its head even once merged", async ({ host }) => {
    const repo = await host({ nodes: { build: BUILD, ship: SHIP }, github: { pullsAllowed: false } });
    const { github, alice } = repo;
    await repo.start();
    expect(repo.thread()).toMatchObject({ kind: "issue", assignees: ["alice"] });
    expect(repo.thread().body).toContain("/acme/shop/compare/main...forgeline/greet?");
    expect(repo.thread().body).toContain("Allow GitHub Actions to create and approve pull requests");

    alice.merge(alice.openPull({ head: "forgeline/greet", title: "Greet" }), "rebase");
    await sweep(repo);
    expect(repo.project().status).toBe("done");
    expect(repo.thread(1).state).toBe("closed");
    expect(github.file("main", "greet.mjs")).toBe(CHANGE["greet.mjs"]);
    expect(github.branches()).toEqual(["main"]);
  });

  test("that a person opened takes over from the issue, with the answer that the issue got", async ({ host }) => {
    const repo = await host({ nodes: { build: BUILD, ship: SHIP }, github: { pullsAllowed: false } });
    await repo.start();
    repo.alice.comment(1, "/changes Add a test.");
    repo.bob.openPull({ head: "forgeline/greet", title: "Greet", body: "My own words." });
    await sweep(repo);
    expect(repo.jobs[1]?.prompt).toContain("Add a test.");
    expect(repo.github.threads()).toMatchObject([
      { state: "closed" },
      { state: "open", labels: ["forgeline"], body: "My own words." },
    ]);
    expect(repo.replies().at(-1)).toContain("**Merge** to approve");
  });
});

describe.concurrent("a command in a comment", () => {
  test("pauses, resumes and cancels a project", async ({ host }) => {
    const repo = await host({ nodes: { approval: APPROVAL, plan: PLAN, last: APPROVAL } });
    await repo.add(["greet"]);
    repo.alice.comment(1, "/pause");
    repo.alice.comment(1, "/approve");
    await sweep(repo);
    expect(repo.project()).toMatchObject({ phase: "plan", status: "paused" });
    expect(repo.ran()).toEqual([]);

    await repo.say("bob", "/resume");
    expect(repo.project()).toMatchObject({ phase: "last", status: "waiting" });
    await repo.say("bob", "/cancel", 1);
    expect(repo.project().status).toBe("cancelled");
    expect(repo.thread(2).state).toBe("closed");
  });

  test("pauses the whole squad from any issue, even if its event is lost", async ({ host }) => {
    const repo = await host({ nodes: { plan: PLAN } });
    repo.alice.comment(repo.mallory.openIssue({ title: "Anything" }), "/pause all");
    repo.github.events.length = 0;
    const [run] = await repo.start();
    expect(run.summary).toContain("The squad is paused");
    expect(repo.ran()).toEqual([]);

    await repo.say("alice", "/resume all");
    expect(repo.project().status).toBe("done");
    expect(repo.replies()).toEqual([expect.stringContaining("is paused"), "The squad is resumed."]);
  });
});
