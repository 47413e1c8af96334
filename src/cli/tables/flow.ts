import type { Command, Option } from "../command.ts";
import { reads, writes } from "./shared-options.ts";

const driving = () => import("../commands/flow-drive.ts");
const reading = () => import("../commands/flow-read.ts");

const workflow: Option = { value: "NAME", short: "w", help: "The workflow or the run, when several are live" };
const goal: Option = { value: "TEXT", help: "What a new run is for. Left out, the workflow's description" };
const moving: Record<string, Option> = {
  branch: { value: "N", help: "The branch to take, from 1" },
  "exit-code": { value: "N", help: "How the node's command ended" },
  "from-node": { value: "NODE", help: "Move only if the run is at this node" },
  workflow,
};

export const FLOW_COMMANDS: Command[] = [
  {
    name: "flow start",
    access: "writes",
    args: "<workflow-or-file>",
    summary: "Step mode: begin a run whose work you do yourself",
    example: "forgeline flow start workflows/review.yaml",
    options: { goal, ...writes },
    load: async () => (await driving()).flowStart,
  },
  {
    name: "flow run",
    access: "writes",
    args: "<workflow>",
    summary: "Start or resume a step-mode run, and print its action as JSON",
    example: "forgeline flow run review",
    options: { goal, ...writes },
    load: async () => (await driving()).flowRun,
  },
  {
    name: "flow advance",
    access: "writes",
    summary: "Record the current node's result, move on, and print the next action as JSON",
    example: 'forgeline flow advance -w review --from-node test --result "All pass. Branch: 1"',
    options: {
      result: { value: "TEXT", help: 'What came of the task. "Branch: N" picks a branch. Left out, standard input' },
      ...moving,
      ...writes,
    },
    load: async () => (await driving()).flowAdvance,
  },
  {
    name: "flow next",
    access: "writes",
    summary: "Move a step-mode run on with no result",
    example: "forgeline flow next --branch 2",
    options: { ...moving, ...writes },
    load: async () => (await driving()).flowNext,
  },
  {
    name: "flow status",
    access: "reads",
    summary: "Show a step-mode run's current task",
    example: "forgeline flow status -w review",
    options: { workflow, ...reads },
    load: async () => (await reading()).flowStatus,
  },
  {
    name: "flow active",
    access: "reads",
    summary: "List the live step-mode runs",
    example: "forgeline flow active",
    options: reads,
    load: async () => (await reading()).flowActive,
  },
  {
    name: "flow list",
    access: "reads",
    summary: "List the workflows that a step-mode run can follow",
    example: "forgeline flow list",
    options: reads,
    load: async () => (await reading()).flowList,
  },
  {
    name: "flow log",
    access: "reads",
    summary: "Show the nodes that a step-mode run has visited, live or finished",
    example: "forgeline flow log -w review",
    options: { workflow, ...reads },
    load: async () => (await reading()).flowLog,
  },
  {
    name: "flow reset",
    access: "writes",
    summary: "Take a step-mode run back to its start, and keep its history",
    example: "forgeline flow reset -w review",
    options: { workflow, ...writes },
    load: async () => (await driving()).flowReset,
  },
];
