import * as v from "valibot";
import type { TaskNode } from "../../core/nodes/graph/task.ts";
import { either, isText } from "../check.ts";
import { common, type NodeSyntax, next, refuseSecondWayOn, terminal } from "../node-syntax.ts";
import { choice, flag } from "../scalars.ts";
import { filledText, reportName, reportNames } from "../shared-schemas.ts";

const branch = v.object({ condition: filledText, next: filledText });

const schema = v.object({
  ...common,
  task: filledText,
  bot: v.optional(filledText),
  output: v.optional(reportName),
  inputs: v.optional(reportNames),
  executor: v.optional(choice(["inline", "subagent"]), "inline"),
  steps: v.optional(flag, "false"),
  todos: v.optional(either((typed) => isText(typed) && typed.includes("."), reportName, flag)),
  next,
  branches: v.optional(v.array(branch), []),
  terminal,
});

export const task: NodeSyntax<TaskNode, typeof schema> = {
  name: "a bot's task",
  schema,
  branch,
  maxVisits: 5,
  build(typed, context) {
    const { task, output, inputs, executor, steps, todos, next, branches, terminal } = typed;
    const { refuse } = context;
    refuseSecondWayOn({ next, branches: branches.length, terminal }, context);
    if (!next && branches.length === 0 && !terminal) {
      refuse("next", 'is a dead end. Add "next", "branches" or "terminal: true".');
    }
    if (steps && !output) refuse("steps", 'has "steps" but no report to hold them. Add "output", such as plan.md.');
    const todoSource = typeof todos === "string" ? { from: todos } : {};
    const bot = typed.bot ?? context.bot;
    return {
      kind: "task",
      bot,
      task,
      output,
      inputs,
      executor,
      steps,
      todos: todos ? todoSource : undefined,
      next,
      branches,
    };
  },
};
