import { expect } from "vitest";
import { cliIn } from "../support/cli.ts";
import { test } from "../support/hosted.ts";
import { git, scratch } from "../support/scratch.ts";
import { GATED, withSteps } from "./world.ts";

test("the Action leaves a step-mode run to its caller, and only shows its gates", async ({ host }) => {
  const repo = await host({ files: { "bots/workflows/gated.yaml": GATED } });
  const dir = scratch();
  git(dir, "clone", "-q", repo.github.gitDir, ".");
  const { flow, json } = withSteps(cliIn(dir));
  async function expectLeftAlone() {
    const story = repo.story();
    repo.wait(3 * 24 * 60);
    expect((await repo.sweep()).code).toBe(0);
    expect(repo.story()).toBe(story);
  }

  await flow("start", "gated");
  expect(git(dir, "log", "-1", "--format=%B")).toContain("[skip ci]");
  await expectLeftAlone();

  await flow("advance", "--result", "Plan A");
  expect(git(dir, "log", "-1", "--format=%B")).not.toContain("[skip ci]");
  await repo.sweep();
  expect(repo.thread().body).toContain("Plan A");
  await repo.say("alice", "/approve");
  expect(await flow("next", "--from-node", "build")).toMatchObject({ command: "npm test" });
  await expectLeftAlone();

  repo.alice.push("main", { "bots/workflows/gated.yaml": GATED.replaceAll("tests", "checks") });
  await expectLeftAlone();
  expect((await json("flow", "run", "gated")).error).toContain("no longer has the node tests");
  expect(repo.model.requests).toEqual([]);
  expect(repo.github.threads()).toHaveLength(1);
});
