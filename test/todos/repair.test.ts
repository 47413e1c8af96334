import { expect, test } from "vitest";
import { finish, GREET, newSquad, SMALL_WORKFLOW, smallModel } from "../support/cli.ts";
import { shipped } from "./world.ts";

const files = { ...GREET, ...shipped("bots/project-runner.md") };
const WORKFLOW = "bots/workflows/project.yaml";
const choicesIn = ({ prompt }) => prompt.match(/(?<=^\d+\. )\w+/gm);

test("Project Runner moves a project whose node is gone, and cannot choose a node past its gate", async () => {
  const reply = (request) => (request.node === "repair" ? finish({ branch: 3 - request.turn }) : smallModel(request));
  const squad = await newSquad({ files, reply });
  await squad.ok("run");
  squad.commit({ [WORKFLOW]: SMALL_WORKFLOW.replaceAll("approval", "review") });
  const { projects } = await squad.ok("run");
  expect(squad.jobsSeen("repair").map(choicesIn)).toEqual([["plan", "review"]]);
  expect(squad.model.requests.at(-1).results[0]).toContain('"branch" must be one of');
  expect(projects).toMatchObject([{ phase: "review", status: "waiting" }]);
});

test("an approval of an earlier plan does not open the gate, and Project Runner is called only once", async () => {
  const workflow = SMALL_WORKFLOW.replace("on_changes: build", "on_changes: plan");
  const reply = (request) =>
    request.node === "repair" ? finish({ outcome: "blocked", summary: "Which node?" }) : smallModel(request);
  const squad = await newSquad({ workflow, files, reply });
  for (const args of [["run"], ["approve", "greet"], ["run"], ["changes", "greet", "Start over"]])
    await squad.ok(...args);
  squad.commit({ [WORKFLOW]: workflow.replace(/\bplan\b(?!\.)/g, "draft") });
  expect((await squad.ok("run")).gates).toMatchObject([{ summary: "Which node?" }]);
  await squad.ok("approve", "greet");
  expect((await squad.ok("run")).gates).toMatchObject([{ title: "No node plan" }]);
  expect(squad.jobsSeen("repair").map(choicesIn)).toEqual([["draft", "approval"]]);
});
