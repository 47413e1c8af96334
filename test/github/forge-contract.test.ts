import { describe, expect, onTestFinished, test } from "vitest";
import { Refusal } from "../../src/github/rest/refusal.ts";
import { restForge } from "../../src/github/rest/rest-forge.ts";
import { startGitHub } from "../doubles/github/index.ts";
import { memoryGitHub } from "../simulation/world/github.ts";
import { memoryRemote } from "../simulation/world/remote.ts";

const ISSUE = { title: "Approve the plan", body: "Please look.", label: "forgeline" };
const PULL = { title: "Add a cart", body: "Merge to approve.", head: "forgeline/cart", base: "main" };
const BOT = { login: "github-actions[bot]", isBot: true };
const ALICE = { login: "alice", isBot: false };
const [MONDAY, TUESDAY] = ["2030-01-07T09:00:00Z", "2030-01-08T09:00:00Z"];

/** Each gives a `Forge`, and the means to stage what happens around it. */
const kinds = {
  async "the REST client"({ clock, pullsAllowed }) {
    const github = await startGitHub({ now: () => new Date(clock.now), pullsAllowed });
    onTestFinished(github.close);
    const alice = github.as("alice");
    return {
      forge: restForge(github),
      as: github.as,
      deleteIssue: github.deleteIssue,
      push: (branch, path) => alice.push(branch, { [path]: branch }),
      lag: github.lagLists,
      dispatches: () => github.events.map(({ payload }) => payload.client_payload),
      startRun: github.startRun,
      endRun: (id, how) => github.endRun(id, how === "ended" ? "failure" : how),
      failCheck: (commit) =>
        github.setCheck(commit, { name: "CI", source: "app", conclusion: "failure", summary: "It failed." }),
      conflict: (_commit, path) => alice.push("main", { [path]: "other" }),
    };
  },

  async "the simulation's GitHub"({ clock, pullsAllowed }) {
    const remote = memoryRemote();
    await remote.push("main", "Start", [["README.md", "# Shop\n"]]);
    const dispatches = [];
    let lagMs = 0;
    const github = memoryGitHub({
      remote,
      now: () => Date.parse(clock.now),
      lag: () => lagMs,
      pullsAllowed,
      onDispatch: (payload) => void dispatches.push(payload),
    });
    return {
      forge: github.forge(async (_name, effect) => effect()),
      as: github.as,
      deleteIssue: github.deleteIssue,
      async push(branch, path) {
        await remote.push(branch, "Edit", [[path, branch]]);
        return remote.tips.get(branch);
      },
      lag(isOn) {
        lagMs = isOn ? 60_000 : 0;
      },
      dispatches: () => dispatches,
      startRun: () => github.runs.set(github.runs.size + 1, "alive").size,
      endRun: (id, how) => github.runs.set(id, how),
      failCheck: (commit) => github.failing.add(commit),
      conflict: (commit) => github.conflicting.add(commit),
    };
  },
};

const numbers = (threads) => threads.map(({ number }) => number);
const bodies = (comments) => comments.map(({ body }) => body);

describe.each(Object.keys(kinds))("%s", (kind) => {
  async function world({ pullsAllowed = true } = {}) {
    const clock = { now: MONDAY };
    const made = await kinds[kind]({ clock, pullsAllowed });
    return { ...made, clock, alice: made.as("alice") };
  }

  test("knows who may write, and that its own token is an app's", async () => {
    const { forge } = await world();
    expect(await Promise.all(["alice", "mallory", BOT.login].map(forge.canWrite))).toEqual([true, false, false]);
    expect(await forge.viewer()).toBeUndefined();
  });

  test("an issue is opened, edited, closed, reopened and deleted", async () => {
    const { forge, alice, deleteIssue } = await world();
    const url = `${forge.url}/issues/1`;
    expect(await forge.createIssue(ISSUE)).toEqual({ number: 1, url });
    await forge.edit(1, { title: "Look again" });
    await forge.assign(1, ["alice"]);
    await forge.comment(1, "Soon.");
    const thread = { number: 1, url, kind: "issue", title: "Look again", body: ISSUE.body, author: BOT, comments: 1 };
    expect(await forge.thread(1)).toEqual({ ...thread, open: true });
    alice.close(1);
    expect(await forge.thread(1)).toEqual({ ...thread, open: false, closedBy: ALICE });
    await forge.edit(1, { state: "open" });
    expect(await forge.thread(1)).toEqual({ ...thread, open: true, closedBy: ALICE });

    deleteIssue(1);
    expect([await forge.thread(1), await forge.thread(9)]).toEqual([undefined, undefined]);
    expect(await forge.openThreads("forgeline")).toEqual([]);
    for (const call of [() => forge.comment(1, "Hello?"), () => forge.comments(1), () => forge.edit(1, { body: "" })])
      await expect(call()).rejects.toMatchObject({ httpStatus: 410 });
    await expect(forge.comments(9)).rejects.toMatchObject({ httpStatus: 404 });
  });

  test("a blank or overlong text is refused, and changes nothing", async () => {
    const { forge } = await world();
    await forge.createIssue(ISSUE);
    const body = "x".repeat(65_537);
    for (const call of [
      () => forge.createIssue({ ...ISSUE, title: " " }),
      () => forge.createIssue({ ...ISSUE, title: "x".repeat(257) }),
      () => forge.createIssue({ ...ISSUE, body }),
      () => forge.edit(1, { body }),
      () => forge.comment(1, body),
      () => forge.comment(1, ""),
    ])
      await expect(call()).rejects.toMatchObject({ httpStatus: 422 });
    expect(await forge.threadsSince(MONDAY)).toMatchObject([{ body: ISSUE.body, comments: 0 }]);
  });

  test("lists go by label and by the last touch, newest first", async () => {
    const { forge, alice, clock } = await world();
    for (const title of ["One", "Two", "Three"]) await forge.createIssue({ ...ISSUE, title });
    alice.openIssue({ title: "Four" });
    expect(numbers(await forge.openThreads("forgeline"))).toEqual([3, 2, 1]);
    clock.now = TUESDAY;
    alice.close(1);
    alice.comment(2, "Hm.");
    await forge.label(4, "forgeline");
    expect(numbers(await forge.openThreads("forgeline"))).toEqual([4, 3, 2]);
    expect(numbers(await forge.threadsSince(TUESDAY))).toEqual([4, 2, 1]);
  });

  test("comments come oldest first, and an edit shows and counts as recent", async () => {
    const { forge, alice, clock } = await world();
    for (const title of ["One", "Two"]) alice.openIssue({ title });
    alice.comment(1, "Old");
    await forge.comment(2, "Working");
    clock.now = TUESDAY;
    const id = alice.comment(1, "New");
    await forge.editComment((await forge.comments(2))[0].id, "Done");
    expect(bodies(await forge.comments(1))).toEqual(["Old", "New"]);
    const recent = await forge.commentsSince(TUESDAY);
    expect(recent).toMatchObject([
      { thread: 2, author: BOT, body: "Done", edited: true },
      { id, thread: 1, author: ALICE, body: "New", edited: false },
    ]);
    expect(recent.map(({ createdAt }) => createdAt)).toEqual([MONDAY, TUESDAY]);
  });

  test("lists may lag, and what is read by number does not", async () => {
    const { forge, push, lag, clock } = await world();
    await push(PULL.head, "src/cart");
    lag(true);
    await forge.createIssue(ISSUE);
    await forge.comment(1, "Hello");
    await forge.createPull(PULL);
    const sizes = async () =>
      (
        await Promise.all([
          forge.openThreads("forgeline"),
          forge.threadsSince(MONDAY),
          forge.commentsSince(MONDAY),
          forge.pullsFrom(PULL.head, "main"),
        ])
      ).map(({ length }) => length);
    expect(await sizes()).toEqual([0, 0, 0, 0]);
    expect(await forge.thread(1)).toMatchObject({ open: true });
    expect(bodies(await forge.comments(1))).toEqual(["Hello"]);
    expect(await forge.createPull(PULL)).toEqual({ kind: "exists" });
    lag(false);
    clock.now = TUESDAY;
    expect(await sizes()).toEqual([1, 2, 1, 1]);
  });

  test("a pull request follows its branch while it is open, and a merge is final", async () => {
    const { forge, alice, as, push } = await world();
    const first = await push(PULL.head, "src/cart");
    expect(await forge.createPull(PULL)).toEqual({ kind: "created", number: 1, url: `${forge.url}/pull/1` });
    alice.close(1);
    await push(PULL.head, "src/till");
    expect(await forge.pull(1)).toMatchObject({ state: "closed", head: { commit: first } });

    const { url } = await forge.createPull(PULL);
    await expect(forge.edit(1, { state: "open" })).rejects.toBeInstanceOf(Refusal);
    const commit = await push(PULL.head, "src/bag");
    const head = { branch: PULL.head, commit, isFork: false };
    const pull = { number: 2, url, createdAt: MONDAY, head, base: "main", conflicts: false };
    expect(await forge.pull(2)).toEqual({ ...pull, state: "open" });
    expect(await forge.thread(2)).toMatchObject({ kind: "pull", open: true });
    expect(await forge.pullsFrom(PULL.head, "main")).toEqual([2, 1]);

    await as("bob").merge(2);
    expect(await forge.pull(2)).toEqual({ ...pull, state: "merged", mergedBy: "bob" });
    await expect(forge.edit(2, { state: "open" })).rejects.toBeInstanceOf(Refusal);
  });

  test("a glance shows what has happened on many threads", async () => {
    const { forge, alice, push, failCheck, conflict } = await world();
    const head = await push(PULL.head, "src/cart");
    await forge.createIssue(ISSUE);
    const wanted = [{ number: 1, branch: PULL.head }, { number: 2 }];
    expect((await forge.glance(wanted.slice(0, 1))).get(1)).toEqual({ comments: [], branchHasPull: false });
    await forge.createPull(PULL);
    const id = alice.comment(1, "Hm.");
    const lastObjection = alice.review(2, { state: "changes_requested" });
    alice.review(2, { state: "commented" });
    conflict(head, "src/cart");
    failCheck(head);
    await forge.glance(wanted);
    const pull = { head, conflicts: true, lastObjection, ciFailed: true, ciNeedsApproval: false };
    expect([...(await forge.glance(wanted))]).toEqual([
      [1, { comments: [{ id, body: "Hm." }], branchHasPull: true }],
      [2, { comments: [], branchHasPull: false, pull }],
    ]);
  });

  test("a pull request needs a branch with commits of its own, and leave to be opened", async () => {
    const { forge } = await world();
    for (const head of ["absent", "main"])
      await expect(forge.createPull({ ...PULL, head })).rejects.toMatchObject({ httpStatus: 422 });
    const strict = await world({ pullsAllowed: false });
    await strict.push(PULL.head, "src/cart");
    expect(await strict.forge.createPull(PULL)).toMatchObject({ kind: "forbidden" });
  });

  test("a pull request has reviews, checks and conflicts", async () => {
    const { forge, alice, push, failCheck, conflict } = await world();
    const commit = await push(PULL.head, "src/cart");
    await forge.createPull(PULL);
    const review = { state: "changes_requested", body: "Nearly." };
    const id = alice.review(1, review);
    expect(await forge.reviews(1)).toEqual([{ id, author: ALICE, ...review }]);
    expect(await forge.lineComments(1, id)).toEqual([]);

    expect(await forge.checks(commit)).toEqual([]);
    failCheck(commit);
    const checks = await forge.checks(commit);
    expect(checks).toMatchObject([{ source: "app", name: "CI", state: "failed" }]);
    expect(await forge.checkLog(checks[0])).toBe("It failed.");
    conflict(commit, "src/cart");
    // GitHub starts to work it out when it is first asked.
    await forge.pull(1);
    expect(await forge.pull(1)).toMatchObject({ conflicts: true });
  });

  test("a dispatch arrives, and a run is alive until it ends or is cancelled", async () => {
    const { forge, dispatches, startRun, endRun } = await world();
    await forge.dispatch({ job: "plan-1" });
    expect(dispatches()).toEqual([{ job: "plan-1" }]);
    const runs = [startRun(), startRun(), startRun()];
    endRun(runs[1], "ended");
    endRun(runs[2], "cancelled");
    expect(await Promise.all(runs.map((id) => forge.run(id, 1)))).toEqual(["alive", "ended", "cancelled"]);
  });
});
