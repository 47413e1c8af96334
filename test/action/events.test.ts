import { describe, expect } from "vitest";
import { APPROVAL, BUILD, GOAL, KEY, PLAN, STATE_BRANCH, test } from "../support/hosted.ts";

const writes = (github) => github.requests.filter(({ method }) => method !== "GET");

describe.concurrent("the Action", () => {
  test("takes one job in two pushes, hands off the next, and reports both", async ({ host }) => {
    const settings = { models: { "local:double": { input_price: 5, output_price: 30 } } };
    const bots = { plan: () => ({ usage: { input: 20_000, output: 5000 } }) };
    const repo = await host({ nodes: { plan: PLAN, build: BUILD, approval: APPROVAL }, settings, bots });
    const { github } = repo;
    repo.alice.runWorkflow({ goal: GOAL });
    const first = await repo.step();
    expect([github.pushes.length, github.dispatches.length, repo.ran()]).toEqual([2, 1, ["plan"]]);
    expect(first.outputs).toMatchObject({ changed: "true", commit: github.tip("main"), gates: "[]", usd: "0.25" });
    expect(JSON.parse(first.outputs.jobs)).toMatchObject([{ outcome: "done", usd: 0.25, tokens: 25_000 }]);
    expect(first.summary).toMatch(/Project Runner.*greet: started.*\$0\.25.*Finished plan\./s);

    const second = await repo.step();
    const url = `${github.serverUrl}/acme/shop/issues/1`;
    expect(JSON.parse(second.outputs.gates)).toMatchObject([{ title: "Approve the plan", project: "greet", url }]);
    expect(second.summary).toContain(url);
    for (const page of [second.summary, repo.thread().body])
      expect(page).toMatch(/```mermaid\n.*"▶ approval"\}\}:::current/s);
    expect(repo.thread().body).toMatch(/Approve the plan.*Finished build\..*\$0\.25.*\/approve.*<details>/s);
  });

  test("carries on in one run with `handoff: inline`, at one push a step", async ({ host }) => {
    const repo = await host({ nodes: { a: PLAN, b: PLAN, c: PLAN }, settings: { handoff: "inline" } });
    expect(await repo.start()).toHaveLength(1);
    expect([repo.project().status, repo.github.pushes.length]).toEqual(["done", 4]);
  });

  test("starts no second project when the run of a goal is repeated", async ({ host }) => {
    const repo = await host({ nodes: { approval: APPROVAL } });
    const [{ event, runId }] = await repo.start();
    expect(await repo.run(event, { rerun: runId })).toMatchObject({ code: 0, outputs: { changed: "false" } });
  });

  test("refuses a goal for an unknown workflow, and suggests the nearest", async ({ host }) => {
    const repo = await host();
    repo.alice.runWorkflow({ goal: GOAL, workflow: "quik" });
    expect(await repo.step()).toMatchObject({ code: 1, log: expect.stringMatching(/::error::.*quik.*"quick"/) });
    expect(repo.github.pushes).toEqual([]);
  });

  test("adopts a project from the default branch onto the state branch, once", async ({ host }) => {
    const repo = await host({ nodes: { approval: APPROVAL }, stateBranch: true });
    await repo.add(["greet"]);
    expect(repo.project()).toMatchObject({ phase: "approval", status: "waiting" });
    expect(repo.thread().assignees).toEqual(["alice"]);

    const files = repo.github.files(STATE_BRANCH).filter((path) => path.startsWith("projects/greet/"));
    repo.alice.push(STATE_BRANCH, Object.fromEntries(files.map((path) => [path, null])));
    await repo.settle();
    expect(repo.state("greet/project.md")).toBeUndefined();
    expect(repo.github.threads()).toMatchObject([{ state: "closed" }]);
  });

  test("only dispatches on a pull request's event", async ({ host }) => {
    const repo = await host({ files: { "projects/due/project.md": "Do it.\n" } });
    const { github, bob } = repo;
    bob.push("feature", { "a.md": "A\n" });
    bob.review(bob.openPull({ head: "feature", title: "A" }), { state: "approved" });
    bob.close(1);
    for (const event of github.events.slice(-2)) expect((await repo.run(event)).code).toBe(0);
    expect(github.requests.map(({ path }) => path)).toEqual(Array(2).fill("/repos/acme/shop/dispatches"));
    expect(github.log("main")).toEqual(["Start"]);
  });

  test.for([
    ["the step's input", {}, { "dry-run": "true" }],
    ["the form's box", { dry_run: true }, {}],
  ])("changes nothing in a dry run asked for by %s", async ([, form, inputs], { host }) => {
    const repo = await host();
    repo.alice.runWorkflow({ goal: GOAL, ...form });
    const run = await repo.step({ inputs, env: {} });
    expect(run).toMatchObject({ code: 0, outputs: { changed: "false" } });
    expect(run.summary).toContain("projects/greet/project.md");
    expect([repo.github.pushes, writes(repo.github), repo.model.requests]).toEqual([[], [], []]);
  });

  test("annotates a broken file and leaves it alone, while other projects run", async ({ host }) => {
    const broken = "---\ntitle: Quiz\nphase: plann\n---\nA quiz.\n";
    const repo = await host({ nodes: { plan: PLAN }, files: { "projects/quiz/project.md": broken } });
    const [run] = await repo.start({ mayFail: true });
    expect(run.code).toBe(1);
    expect(run.log).toMatch(/^::error file=projects\/quiz\/project\.md,line=3::.*Did you mean "plan"/m);
    expect([repo.state("quiz/project.md"), repo.project().status]).toEqual([broken, "done"]);
  });

  test("lets a model's text act nowhere", async ({ host }) => {
    const encoded = Buffer.from(KEY).toString("base64");
    const text = [
      "/approve",
      "::error::planted",
      "a ##[error]planted",
      "Thanks @carol, this fixes #1.",
      "<!-- forgeline:gate:planted --></details><img src=x> ![x](http://127.0.0.1:9/x)",
      `${KEY} ${encoded}`,
    ].join("\n");
    const say = () => ({ summary: text, report: text });
    const nodes = { build: { ...BUILD, output: "plan.md" }, approval: APPROVAL, ship: { gate: "pr", task: "Merge" } };
    const repo = await host({ nodes, bots: { build: say } });
    const { github } = repo;
    const runs = [...(await repo.start()), ...(await repo.say("alice", "/approve"))];
    expect(github.threads().map(({ kind }) => kind)).toEqual(["issue", "pull"]);

    const log = runs.map((run) => run.log).join("\n");
    expect(log).not.toMatch(/^\s*::error|##\[/m);
    const shown = [runs[0].summary, ...github.threads().map(({ body }) => body)];
    const messages = repo.story("main") + repo.story("forgeline/greet");
    for (const page of shown) expect(page).toContain("planted");
    for (const page of shown) expect(page).not.toMatch(/@carol|fixes #1|<!-- forgeline:gate:planted|<img|!\[x/);
    expect(messages).not.toMatch(/@carol|fixes #1/);

    const files = github.files("main").filter((path) => path.startsWith("projects/"));
    const stored = files.map((path) => github.file("main", path));
    const everything = [log, messages, ...shown, ...stored, JSON.stringify(runs.map((run) => run.outputs))].join("\n");
    for (const secret of [KEY, encoded, github.token]) expect(everything).not.toContain(secret);
  });
});
