import { describe, expect } from "vitest";
import { BUILD, CHANGE, GOAL, PLAN, SHIP, test } from "../support/hosted.ts";

/** A run whose first job has written a file, and which gets `signal` while it waits for the model. */
async function cutShort(host, signal, options) {
  const steps = [];
  const build = ({ round, turn }) => {
    if (round > 1) return {};
    if (turn === 0) return { calls: [{ name: "writeFile", input: { path: "half.md", content: "Half.\n" } }] };
    steps[0].kill(signal);
    return new Promise(() => {});
  };
  const repo = await host({ nodes: { build: BUILD }, bots: { build } });
  repo.alice.runWorkflow({ goal: GOAL });
  return { repo, run: await repo.step({ ...options, onStart: (step) => steps.push(step) }) };
}

describe.concurrent("a run that is cut short", () => {
  test("by cancelling keeps its work and asks whether to go on", async ({ host }) => {
    const { repo } = await cutShort(host, "SIGINT");
    expect(repo.github.threads()).toMatchObject([{ title: "Go on with build?: Greet", assignees: ["alice"] }]);
    expect(repo.github.file("forgeline/greet", "half.md")).toBe("Half.\n");
    expect(repo.github.dispatches).toEqual([]);
    await repo.say("alice", "/approve");
    expect(repo.project().status).toBe("done");
  });

  test("by a kill has its claim freed by the post step, which asks whether to go on", async ({ host }) => {
    const { repo } = await cutShort(host, "SIGKILL");
    expect(repo.project().status).toBe("blocked");
    expect(repo.github.threads()).toMatchObject([{ title: expect.stringContaining("Go on with build?") }]);
  });

  test("with its machine is noticed by the next run, which does the job again", async ({ host }) => {
    const { repo } = await cutShort(host, "SIGKILL", { skipPost: true });
    await repo.sweep();
    expect([repo.project().status, repo.ran()]).toEqual(["done", ["build", "build"]]);
  });

  test("and that GitHub still calls alive holds its claim until it expires", async ({ host }) => {
    const { repo } = await cutShort(host, "SIGKILL", { skipPost: true, leaveRunning: true });
    repo.wait(35);
    expect((await repo.sweep()).outputs.changed).toBe("false");
    repo.wait(2);
    await repo.sweep();
    expect([repo.project().status, repo.ran()]).toEqual(["done", ["build", "build"]]);
  });
});

describe.concurrent("a refused push", () => {
  test("of the claim fails before any model call, and names state.branch", async ({ host }) => {
    const repo = await host({ github: { protectedBranches: ["main"] } });
    const [run] = await repo.start({ mayFail: true });
    expect(run.code).toBe(1);
    for (const text of [run.log, run.summary]) expect(text).toMatch(/main is protected.*state\.branch/);
    expect(repo.model.requests).toEqual([]);
  });

  test("of the work branch becomes a patch and a gate", async ({ host }) => {
    const github = { rules: { "forgeline/greet": ["update"] } };
    const repo = await host({ nodes: { build: BUILD, ship: SHIP }, github });
    await repo.start();
    const [patch] = /patches\/[\w-]+\.patch/.exec(repo.thread().body);
    expect(repo.thread().body).toContain("GH013");
    expect(repo.state(`greet/${patch}`)).toContain(`+${CHANGE["greet.mjs"]}`);
    expect([repo.project().status, repo.ran()]).toEqual(["blocked", ["build"]]);
  });

  test("of the result is made good by the post step, with no second model call", async ({ host }) => {
    const plan = () => repo.github.failNext("git-receive-pack", { status: 403, body: "Try again." });
    const repo = await host({ nodes: { plan: PLAN }, bots: { plan } });
    await repo.start({ mayFail: true });
    expect([repo.project().status, repo.ran()]).toEqual(["done", ["plan"]]);
  });
});

describe.concurrent("a model key", () => {
  test.for([
    ["bad", { LOCAL_KEY: "a-wrong-dummy-key" }],
    ["missing", {}],
  ])("that is %s stops all work with one notice, until it is answered", async ([, env], { host }) => {
    const plan = ({ headers }) => (headers.authorization.includes("wrong") ? { status: 401 } : {});
    const repo = await host({ nodes: { plan: PLAN }, bots: { plan } });
    await repo.add(["one", "two"], { env });
    expect(repo.github.threads()).toMatchObject([{ body: expect.stringContaining("LOCAL_KEY"), assignees: ["alice"] }]);
    expect(repo.model.requests.length).toBeLessThanOrEqual(1);

    await repo.say("alice", "/approve");
    expect([repo.project("one").status, repo.project("two").status]).toEqual(["done", "done"]);
  });
});
