import { expect, test } from "vitest";
import { MAX_REPORT_BYTES } from "../../src/core/report-limit.ts";
import { schedulePrompt } from "../../src/engine/jobs/schedule-prompt.ts";
import { actionOf } from "../../src/engine/steps/action.ts";
import { finish, GREET, newSquad, ONE_JOB } from "../support/cli.ts";
import { memorySquad } from "../support/memory-squad.ts";

const LARGE = "x".repeat(MAX_REPORT_BYTES + 1);
const REFUSAL = /plan\.md is larger than the limit of 4 MiB/;

const building = (keys: string) => `start: build\nnodes:\n  build: { task: Build., ${keys}, terminal: true }\n`;

test("a job whose report is too large calls no model, and goes on once that is shortened", async () => {
  let calls = 0;
  const cli = await newSquad({
    workflow: ONE_JOB.replace("task:", "inputs: [plan.md], $&"),
    files: { ...GREET, "projects/greet/plan.md": LARGE },
    reply() {
      calls++;
      return finish();
    },
  });
  await cli.ok("run");
  expect((await cli.ok("status")).gates).toMatchObject([{ summary: expect.stringMatching(REFUSAL) }]);
  expect([calls, cli.read("projects/greet/plan.md") === LARGE]).toEqual([0, true]);

  cli.commit({ "projects/greet/plan.md": LARGE.slice(1) });
  await cli.ok("approve", "greet");
  await cli.ok("run");
  expect(cli.read("projects/greet/project.md")).toContain("status: done");
});

test("no todos are made of a plan that is too large", async () => {
  const { push, run } = await memorySquad(building("todos: plan.md"));
  await push({ "projects/quiz/project.md": "Quiz", "projects/quiz/plan.md": `## Steps\n### 1. One\n${LARGE}` });
  const { gates, todos } = (await run()).snapshot.state;
  expect([todos.size, ...gates.values()]).toMatchObject([0, { summary: expect.stringMatching(REFUSAL) }]);
});

test("a gate on a report that is too large opens, says so, and links to it", async () => {
  const { push, run, start, github } = await memorySquad();
  await start();
  await push({ "projects/quiz/plan.md": LARGE });
  await run();
  const { body } = github.threads.findLast(({ open }) => open);
  expect(body).toMatch(REFUSAL);
  expect(body).toMatch(/\[Open `plan\.md`\]\(/);
});

test("a step-mode caller is told to wait for a report that is too large", async () => {
  const { push, run } = await memorySquad(building("inputs: [plan.md]"));
  await run(() => [{ kind: "run-requested", key: "a", workflow: "project", goal: "Go" }]);
  await push({ "projects/project-1/plan.md": LARGE });
  const { snapshot } = await run();
  const action = await actionOf(snapshot, snapshot.state.projects.get("project-1"));
  expect(action).toMatchObject({ type: "wait", task: expect.stringMatching(REFUSAL) });
});

test("a schedule does not replace a report that it could not read", async () => {
  const { push, run } = await memorySquad();
  await push({ "projects/inbox/plan.md": LARGE });
  const { snapshot } = await run();
  await expect(schedulePrompt({ schedule: "daily", output: "plan.md" }, snapshot, 1000)).rejects.toThrow(REFUSAL);
});
