import { exit, type InGraph, type NodeBase } from "../in-graph.ts";

/** With neither `next` nor `branches`, the node is terminal: the project ends once its task is done. */
export interface TaskNode extends NodeBase {
  kind: "task";
  bot: string;
  task: string;
  output?: string;
  /** Left out, all earlier reports. */
  inputs?: string[];
  executor: "inline" | "subagent";
  /** The job hands in steps, which become part of its report. */
  steps: boolean;
  /** The node works through the project's todos, after making them from the steps in `from`. */
  todos?: { from?: string };
  next?: string;
  branches: { condition: string; next: string }[];
}

export const task: InGraph<TaskNode> = {
  exits: (node) => [...node.branches.flatMap(({ next, condition }) => exit(next, condition)), ...exit(node.next)],
  actor: (node, project) => (project?.mode === "step" ? "the caller" : (project?.bot ?? node.bot)),
};
