import { describe, expect } from "vitest";
import { BOT } from "../doubles/github/world.ts";
import { APPROVAL, BUILD, SHIP, test } from "../support/hosted.ts";
import { git } from "../support/scratch.ts";

const WORK = "forgeline/greet";
const UNLIMITED = { callsAnHour: Infinity, createsAMinute: Infinity, createsAnHour: Infinity };
const ids = (count) => Array.from({ length: count }, (_, index) => `p${index}`);

/** One project runs to its gate, and the others are copies of it, with a branch and a thread each. */
async function openHundredGates(repo) {
  const { github, alice } = repo;
  alice.push("main", { "projects/first/project.md": "Do it.\n", "projects/first/plan.md": "The plan.\n" });
  await repo.settle();
  const { title, body, pull } = repo.thread(1);
  const marker = /forgeline:gate:([\w-]+)/.exec(body)[1];
  const paths = github.files("main").filter((path) => /^projects\/(first\/|_forgeline\/gates\/)/.test(path));
  const originals = paths.map((path) => [path, github.file("main", path)]);
  const files = {};
  for (let number = 2; number <= 100; number++) {
    const copy = (text) =>
      text
        .replaceAll(marker, `marker${number}`)
        .replaceAll("first", `p${number}`)
        .replace(/\b(issue|pull|number): 1\b/g, `$1: ${number}`);
    for (const [path, text] of originals) files[copy(path)] = copy(text);
    const thread = { title, body: copy(body), labels: ["forgeline"] };
    if (pull) git(github.gitDir, "branch", copy(pull.head), pull.commit);
    if (pull) github.as(BOT).openPull({ ...thread, head: copy(pull.head) });
    else github.as(BOT).openIssue(thread);
  }
  alice.push("main", files);
}

async function callsOfIdleSweep(repo) {
  const { github } = repo;
  const pushes = github.pushes.length;
  github.requests.length = 0;
  expect(await repo.sweep()).toMatchObject({ code: 0, summary: expect.stringContaining("Nothing was due.") });
  expect(github.pushes).toHaveLength(pushes);
  return github.requests.length;
}

describe.concurrent("an idle run", () => {
  test("with no gate makes 2 API calls", async ({ host }) => {
    expect(await callsOfIdleSweep(await host())).toBe(2);
  });

  test.for([
    ["issues", { approval: APPROVAL }, true],
    ["pull requests", { build: BUILD, ship: SHIP }, true],
    ["links to pull requests", { build: BUILD, ship: SHIP }, false],
  ])("with 100 gates that are %s, and talk on each, makes at most 5", async ([, nodes, pullsAllowed], { host }) => {
    const repo = await host({ nodes, github: { pullsAllowed } });
    await openHundredGates(repo);
    for (let number = 1; number <= 100; number++) repo.bob.comment(number, "Looking.");
    expect(await callsOfIdleSweep(repo)).toBeLessThanOrEqual(5);
    expect(repo.project("p100").status).toBe("waiting");

    repo.alice.comment(77, "/reject");
    await repo.sweep();
    expect(repo.github.threads().filter(({ state }) => state === "closed")).toMatchObject([{ number: 77 }]);
  });

  test("does not read again what a work's pull request has had its reply to", async ({ host }) => {
    const repo = await host({ nodes: { build: BUILD, ship: SHIP }, settings: { handoff: "inline" } });
    await repo.start();
    repo.bob.review(1, { state: "changes_requested", body: "Again." });
    await repo.sweep();
    repo.github.awaitApproval(repo.github.tip(WORK));
    repo.bob.comment(1, "/approve");
    await repo.sweep();
    expect(repo.replies(1).join()).toMatch(/approved by merging.*CI has not run|CI has not run.*approved by merging/s);
    expect([repo.jobs.length, await callsOfIdleSweep(repo)]).toEqual([2, 4]);
  });
});

describe.concurrent("under GitHub's limits", () => {
  test("an answer is found when GraphQL fails", async ({ host }) => {
    const repo = await host({ nodes: { approval: APPROVAL } });
    await repo.add(["greet"]);
    repo.alice.comment(1, "/approve");
    repo.github.failNext("graphql", { status: 200, body: { data: null, errors: [{ type: "RATE_LIMITED" }] } });
    expect([(await repo.sweep()).code, repo.project().status]).toEqual([0, "done"]);
  });

  test.for([
    ["primary", { callsAnHour: 8 }],
    ["secondary", { createsAnHour: 6 }],
  ])("a run stops calling at the %s limit, and later runs open each gate once", async ([, limit], { host }) => {
    const repo = await host({ nodes: { approval: APPROVAL }, github: { rateLimits: { ...UNLIMITED, ...limit } } });
    const { github } = repo;
    const [run] = await repo.add(ids(12), { mayFail: true });
    expect(run.code).toBe(1);
    // Nine gates meet the limit. How much of the hour is left depends on how fast this machine is.
    expect(run.log.match(/rate limit for this token is used up for about (60|5\d) min/g)).toHaveLength(1);
    expect([github.threads().length, github.requests.length]).toEqual([3, 2 + 3 * 2 + 1]);

    repo.wait(61);
    github.settings.rateLimits = UNLIMITED;
    expect((await repo.sweep()).code).toBe(0);
    expect(new Set(ids(12).map(repo.gateOf)).size).toBe(12);
    expect(github.threads()).toHaveLength(12);
  });
});
