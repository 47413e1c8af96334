import { expect } from "vitest";
import { runAct } from "../support/act.ts";
import { ADDRESS, APPROVAL, GOAL, KEY, PLAN, runInit, test } from "../support/hosted.ts";
import { commitFiles, newRepository, PACKAGE } from "../support/scratch.ts";
import { needTool } from "../support/tools.ts";

test.for([
  ["by its address", ADDRESS],
  ["from a copy", "copy"],
])("under act, init's workflow runs the Action %s from a goal to a gate", async ([, action], { host, task, skip }) => {
  needTool({ task, skip }, "act");
  const repo = await host({ nodes: { plan: PLAN, approval: APPROVAL } });
  const { github } = repo;
  const repoDir = newRepository({ "forgeline.yml": github.file("main", "forgeline.yml") });
  runInit(repoDir, "--action", action);
  commitFiles(repoDir, {});

  repo.alice.runWorkflow({ goal: GOAL });
  const { ok, ran, output } = await runAct({
    repoDir,
    event: "workflow_dispatch",
    payload: github.events[0].payload,
    workflow: ".github/workflows/forgeline.yml",
    env: {
      GITHUB_SERVER_URL: github.serverUrl,
      GITHUB_API_URL: github.apiUrl,
      GITHUB_REPOSITORY: github.repository,
      GITHUB_RUN_ID: github.startRun(),
    },
    secrets: { GITHUB_TOKEN: github.token, LOCAL_KEY: KEY },
    actions: { [ADDRESS]: PACKAGE },
  });
  expect({ ok, ran }, output).toEqual({ ok: true, ran: ["tick"] });
  expect(repo.model.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
  expect(repo.thread().title).toBe("Approve the plan: Greet");
});
