import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { originOf } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";
import { bareWorld, GATED, REVIEW, withSteps } from "./world.ts";

test("a caller walks a workflow with no init, and the log outlives the run", async () => {
  const { run, flow, ok, json, git } = bareWorld();
  expect(JSON.parse((await run(["flow", "run", "review"])).stdout)).toMatchObject({
    action: { type: "prompt", instanceId: "review-1", workflowName: "review", node: "read", task: "Read the change." },
  });
  const long = `Read it.\n\n${"A remark. ".repeat(100)}The end.`;
  const judge = await flow("advance", "--result", long);
  expect(judge).toMatchObject({
    type: "spawn",
    previousResult: long,
    branches: [{ condition: "it is" }, { next: "read" }],
  });
  expect(judge.task).toContain(long);
  expect(await flow("run", "review")).toEqual(judge);
  expect(await json("flow", "start", "review")).toMatchObject({ exit_code: 3 });

  const before = git("rev-parse", "HEAD");
  expect((await json("flow", "next")).error).toContain("2. it is not → read");
  expect((await json("flow", "advance", "--result", "Branch: 3")).error).toContain("has no branch 3");
  expect(await json("flow", "advance", "--result", "do not take branch 1")).toMatchObject({ exit_code: 1 });
  expect(await json("flow", "next", "--branch", "1", "--from-node", "read")).toMatchObject({ exit_code: 3 });
  expect(git("rev-parse", "HEAD")).toBe(before);

  const piped = await run(["flow", "advance", "-w", "review"], { input: "Fine.\r\n**Branch: 1**\r\n" });
  expect(JSON.parse(piped.stdout).action).toMatchObject({ node: "report", previousResult: "Fine.\n**Branch: 1**" });
  expect(await flow("next")).toMatchObject({ type: "complete", status: "done" });
  expect((await ok("flow", "log")).visits).toMatchObject([{ result: long }, { branch: "it is" }, { node: "report" }]);
  expect(git("status", "--porcelain")).toBe("");
  expect(await flow("run", "review")).toMatchObject({ instanceId: "review-2", node: "read" });
});

test("a loop cap stops the run, and a reset counts afresh and keeps the history", async () => {
  const loop = "name: loop\nstart: work\nnodes:\n  work: { task: Work., max_visits: 1, next: work }\n";
  const { flow, json, ok } = bareWorld({ "bots/workflows/loop.yaml": loop });
  await flow("start", "loop");
  expect(await json("flow", "next")).toMatchObject({
    exit_code: 4,
    action: { type: "wait", gate: { reason: "visits" } },
  });
  expect(await json("flow", "next")).toMatchObject({ exit_code: 4 });
  expect(await flow("reset")).toMatchObject({ type: "prompt", instanceId: "loop-1" });
  expect((await ok("flow", "log")).visits).toMatchObject([{}, {}, { reset: true }]);
  await ok("validate");
});

test("only a person gets a run past a gate, and a command is the caller's to run", async () => {
  const { flow, json, ok, read } = bareWorld({ "workflows/gated.yaml": GATED });
  await flow("start", "gated");
  expect((await json("flow", "next")).error).toContain("writes plan.md");
  expect(await flow("advance", "--result", "Plan A")).toMatchObject({ type: "wait", node: "approval" });
  expect(await json("flow", "advance", "--result", "/approve")).toMatchObject({
    exit_code: 4,
    action: { type: "wait" },
  });
  await ok("changes", "gated-1", "Make it smaller");
  expect(await flow("status")).toMatchObject({ node: "plan", notes: [{ by: "alice", text: "Make it smaller" }] });
  await flow("advance", "--result", "Plan B");
  expect(read("projects/gated-1/plan.md")).toBe("Plan B\n");
  await ok("approve", "gated-1");
  expect(await flow("run", "gated")).toMatchObject({ node: "build", inputs: { "plan.md": "Plan B" } });

  expect(await flow("next")).toMatchObject({ type: "prompt", command: "npm test" });
  expect(await flow("advance", "--result", "2 failed\nExit code: 7")).toMatchObject({ node: "build" });
  await flow("next");
  expect(await flow("next", "--exit-code", "0")).toMatchObject({ type: "wait", node: "ship" });
  await ok("approve", "gated-1");
  expect(await flow("run", "gated-1")).toMatchObject({ type: "complete" });
});

test("with two live runs -w is needed, and a run from a file elsewhere follows its copy until it is reset", async () => {
  const { flow, json, ok } = bareWorld();
  const file = join(scratch(), "other.yml");
  writeFileSync(file, GATED);
  await flow("start", file);
  await flow("start", "review");
  expect((await json("flow", "next")).error).toMatch(/Pick one with --workflow.*review-1.*gated-1/s);
  expect((await ok("flow", "active")).runs).toHaveLength(2);
  expect((await ok("flow", "list")).workflows.map(({ id }) => id)).toEqual(["review", "gated"]);
  writeFileSync(file, GATED.replace("Write a plan.", "Plan again."));
  expect(await flow("status", "-w", "gated")).toMatchObject({ task: "Write a plan." });
  expect(await flow("reset", "-w", file)).toMatchObject({ task: "Plan again." });

  writeFileSync(file, "start: nowhere\nnodes: {}\n");
  expect((await json("flow", "start", file)).findings).toMatchObject([{ file, line: 1 }]);
  expect((await json("flow", "run", "reveiw")).error).toContain('Did you mean "review"?');
});

test("a result comes back as it was given, and a runner finds no command in it", async () => {
  const { flow, run } = bareWorld();
  await flow("start", "review");
  const result = "---\ntitle: ##[error] \u202eabc\n---\nRead.";
  const env = { GITHUB_ACTIONS: "true" };
  for (const words of [
    ["advance", "--result", result],
    ["status", "--json"],
  ]) {
    const { stdout } = await run(["flow", ...words], { env });
    expect(JSON.parse(stdout).action.previousResult).toBe(result);
    expect(stdout).not.toMatch(/##\[|\u202e/);
  }
});

test("a secret in a result is not committed", async () => {
  const { flow, run, git } = bareWorld();
  await flow("start", "review");
  const key = "dummy-key-83d1f07c55aa";
  expect((await run(["flow", "advance", "--result", `It is ${key}.`], { env: { API_KEY: key } })).code).toBe(0);
  expect(git("log", "-p")).toContain("It is [redacted].");
  expect(git("log", "-p")).not.toContain(key);
});

test("of sixteen callers in four clones that advance from one node, one moves it and the others exit 3", async () => {
  const origin = originOf(bareWorld({ "workflows/review.yaml": REVIEW }).dir);
  const clones = Array.from({ length: 4 }, () => withSteps(origin.clone()));
  await clones[0].flow("start", "review");
  const ends = await Promise.all(
    Array.from({ length: 16 }, (_, index) =>
      clones[index % 4].run(["flow", "advance", "--from-node", "read", "--result", `Caller ${index}.`]),
    ),
  );
  expect(ends.map(({ code }) => code).sort()).toEqual([0, ...Array(15).fill(3)]);
  expect((await clones[1].ok("flow", "log", "--fetch")).visits).toMatchObject([
    { result: `Caller ${ends.findIndex(({ code }) => code === 0)}.` },
    { node: "judge" },
  ]);
});

test("a caller that asked before the run moved does not complete the next node", async () => {
  const { flow, run } = bareWorld({ "workflows/two.yaml": "start: a\nnodes:\n  a: { task: A., next: a }\n" });
  await flow("start", "two");
  const input = flow("status")
    .then(() => flow("next"))
    .then(() => "Late.");
  expect(await run(["flow", "advance", "--from-node", "a"], { input })).toMatchObject({ code: 3 });
});

test("a start is refused, with the line to fix, while the workflow's run cannot be read", async () => {
  const cli = bareWorld();
  await cli.flow("start", "review");
  cli.commit({ "projects/review-1/project.md": "---\noops: [\n---\n" });
  expect(await cli.json("flow", "start", "review")).toMatchObject({
    error: 'The project "review-1" cannot be read.',
    findings: [{ file: "projects/review-1/project.md" }],
  });
});
