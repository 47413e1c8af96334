import type { Command, Option } from "../command.ts";
import { AGENT_COMMANDS } from "./agents.ts";
import { BOARD_COMMANDS } from "./board.ts";
import { CHAT_COMMANDS } from "./chat.ts";
import { DELEGATION_COMMANDS } from "./delegation.ts";
import { FLOW_COMMANDS } from "./flow.ts";
import { HOSTING_COMMANDS } from "./hosting.ts";
import { LOG_COMMANDS } from "./logs.ts";
import { SCHEDULE_COMMANDS } from "./schedules.ts";
import { UPKEEP_COMMANDS } from "./setup.ts";
import { reads, writes } from "./shared-options.ts";
import { SLOT_COMMANDS } from "./slots.ts";
import { TODO_COMMANDS } from "./todos.ts";

const steering = () => import("../commands/steer.ts");
const answers = () => import("../commands/answer.ts");
const jobs = () => import("../commands/job.ts");

const dryRunOptions: Record<string, Option> = {
  through: { help: "Walk each project to its end, on assumed outcomes" },
  assume: { value: "NODE=OUTCOME", multiple: true, help: "With --through: such as plan_eval=2,1 or ship=changes" },
  prompts: { help: "Print each job's exact prompt" },
  at: { value: "TIME", help: "Decide as if it were then, such as 2027-01-05T09:00Z" },
  ...reads,
};

export const COMMANDS: Command[] = [
  {
    name: "demo",
    access: "terminal",
    summary: "Take a small program from a goal to a merge, with a scripted model and no key",
    example: "forgeline demo --keep",
    options: { yes: { help: "Answer the gates without asking" }, keep: { help: "Keep the temporary repository" } },
    load: async () => (await import("../commands/demo.ts")).demo,
  },
  {
    name: "init",
    access: "terminal",
    summary: "Add the squad, the settings and the GitHub workflows to this repository",
    example: "forgeline init --protected",
    options: {
      yes: { help: "Ask nothing" },
      model: { value: "PROVIDER:MODEL", help: "The model. Left out, the key that is set picks it" },
      protected: { help: "The default branch is protected, so keep the state on another" },
      "state-branch": { value: "NAME", help: "Keep the state on this branch" },
      action: { value: "OWNER/REPO@REF", help: 'Where the Action is, or "copy" to put it in this repository' },
    },
    load: async () => (await import("../commands/init.ts")).init,
  },
  {
    name: "validate",
    access: "reads",
    summary: "Check the settings, bots, workflows and state",
    example: "forgeline validate",
    options: reads,
    load: async () => (await import("../commands/validate.ts")).validate,
  },
  ...UPKEEP_COMMANDS,
  {
    name: "run",
    access: "writes",
    summary: "Do all due work, then stop",
    example: "forgeline run",
    options: { ...writes, "dry-run": { help: "The same as `forgeline dry-run`, with its options" } },
    load: async () => (await import("../commands/run.ts")).run,
  },
  {
    name: "dry-run",
    access: "reads",
    summary: "Show what the next tick would do, with no key, no network and no change",
    example: "forgeline dry-run --through --assume plan_approval=changes",
    options: dryRunOptions,
    load: async () => (await import("../commands/dry-run.ts")).dryRun,
  },
  {
    name: "status",
    access: "reads",
    args: "[project]",
    summary: "Show what needs you, what is running, what is stuck and what it cost",
    example: "forgeline status quiz",
    options: reads,
    load: async () => (await import("../commands/status.ts")).status,
  },
  ...BOARD_COMMANDS,
  ...LOG_COMMANDS,
  {
    name: "project new",
    access: "writes",
    args: "<goal>...",
    summary: "Start a project",
    example: 'forgeline project new "Add a CSV export" --slug export --workflow quick',
    options: {
      slug: { value: "NAME", help: "Its id and folder. Left out, the goal's first words" },
      workflow: { value: "NAME", help: "A workflow of this repository. Left out, project" },
      ...writes,
    },
    load: async () => (await import("../commands/project-new.ts")).projectNew,
  },
  {
    name: "project list",
    access: "reads",
    summary: "List the projects",
    example: "forgeline project list --json",
    options: reads,
    load: async () => (await import("../commands/project-list.ts")).projectList,
  },
  ...(
    [
      ["pause", "Start no new job for a project"],
      ["resume", "Let a paused project go on"],
      ["cancel", "End a project. Its work branch is kept"],
    ] as const
  ).map(([verb, summary]) => ({
    name: `project ${verb}`,
    access: "writes" as const,
    args: "<project>",
    summary,
    example: `forgeline project ${verb} quiz`,
    options: writes,
    load: async () => (await steering()).steerCommand(verb),
  })),
  ...TODO_COMMANDS,
  ...SCHEDULE_COMMANDS,
  {
    name: "approve",
    access: "answers",
    args: "<gate> [words]...",
    summary: "Approve a gate, named by its id, its project or its issue's number",
    example: 'forgeline approve quiz "Use the staging database"',
    options: writes,
    load: async () => (await answers()).answerCommand("approve"),
  },
  {
    name: "changes",
    access: "answers",
    args: "<gate> <what>...",
    summary: "Ask for changes at a gate",
    example: 'forgeline changes quiz "Keep the old flag working"',
    options: writes,
    load: async () => (await answers()).answerCommand("changes"),
  },
  {
    name: "reject",
    access: "answers",
    args: "<gate> [why]...",
    summary: "Reject a gate",
    example: "forgeline reject quiz",
    options: writes,
    load: async () => (await answers()).answerCommand("reject"),
  },
  ...DELEGATION_COMMANDS,
  {
    name: "job list",
    access: "reads",
    summary: "List the live jobs and the newest finished ones",
    example: "forgeline job list --project quiz",
    options: {
      project: { value: "NAME", help: "Only this project's" },
      limit: { value: "N", help: "How many finished jobs. Left out, 20" },
      ...reads,
    },
    load: async () => (await jobs()).jobList,
  },
  {
    name: "job show",
    access: "reads",
    args: "<job>",
    summary: "Show a job's result, steps, children and cost",
    example: "forgeline job show quiz-3-plan",
    options: {
      messages: { help: "Show its stored transcript too" },
      tree: { help: "Show its trace, with the failing step opened" },
      ...reads,
    },
    load: async () => (await jobs()).jobShow,
  },
  {
    name: "job abort",
    access: "writes",
    args: "<job>",
    summary: "Stop a job and its children at their next turn, on any machine",
    example: "forgeline job abort quiz-6-execute",
    options: writes,
    load: async () => (await steering()).jobAbort,
  },
  ...(
    [
      ["pause", "Start no new job anywhere"],
      ["resume", "Let the paused squad go on"],
    ] as const
  ).map(([verb, summary]) => ({
    name: verb,
    access: "writes" as const,
    summary,
    example: `forgeline ${verb}`,
    options: writes,
    load: async () => (await steering()).steerCommand(verb),
  })),
  ...FLOW_COMMANDS,
  ...AGENT_COMMANDS,
  ...SLOT_COMMANDS,
  ...HOSTING_COMMANDS,
  ...CHAT_COMMANDS,
];
