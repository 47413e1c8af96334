import type { JobEnding } from "../../facts.ts";
import { Failure } from "../../failure.ts";
import { queuePhase } from "../../jobs/queue-job.ts";
import { enter, recordResult } from "../../projects/move-project.ts";
import { branchChosen } from "../../steps/ways-on.ts";
import { workThroughTodos } from "../../todos/work-through.ts";
import type { TaskNode } from "../graph/task.ts";
import type { NodeKind } from "../node-kind.ts";

export const task: NodeKind<TaskNode> = {
  reach: (draft, project, node) => queuePhase(draft, project, { bot: project.bot ?? node.bot }),
  oversee: (draft, project, node) => node.todos !== undefined && workThroughTodos(draft, project, node) === "handled",
  takeResult(draft, project, node, job) {
    const way = wayOn(node, job.branch);
    if (!way || !job.bot) return false;
    recordResult(project, job.bot, job.result);
    enter(draft, project, way.next);
    return true;
  },

  step: {
    inputs: (node, reports) => node.inputs ?? reports,
    output: (node) => node.output,
    instruct({ executor, task }, _settings, previousResult) {
      if (executor === "inline") return { type: "prompt", task };
      // A subagent is handed the task and has seen nothing else.
      return { type: "spawn", task: previousResult ? `${task}\n\nPrevious result:\n${previousResult}` : task };
    },
    ways: (node) => node.branches,
    choose({ id, output, branches }, result, given) {
      if (output && !result) {
        throw new Failure(`The node ${id} writes ${output}. Give its text as the result of \`flow advance\`.`);
      }
      if (given.exitCode !== undefined) throw new Failure(`The node ${id} is no command, so it takes no --exit-code.`);
      const needs = 'a branch. Pass --branch N, or put "Branch: N" in the result';
      return { branch: branchChosen({ id, ways: branches, needs }, result, given.branch) };
    },
    route(node, { branch }) {
      const way = wayOn(node, branch);
      return way && { label: way.condition, follow: (draft, project) => enter(draft, project, way.next) };
    },
  },

  rehearsal: {
    outcomes: ({ branches }) => [
      ...(branches.length > 0 ? branches.map((_, index) => `${index + 1}`) : ["done", "noop"]),
      "blocked",
      "failed",
    ],
    job(node, outcome) {
      const branch = node.branches[Number(outcome) - 1];
      return { words: branch ? `branch ${outcome}, ${branch.condition}` : outcome, ending: endingAs(node, outcome) };
    },
  },

  looks: { outline: "rounded", title: (node) => node.bot, text: (node) => node.task },
};

/** Nothing, if the node has branches and that is none of them. */
function wayOn({ branches, next }: TaskNode, branch = 0): { condition?: string; next?: string } | undefined {
  return branches.length > 0 ? branches[branch - 1] : { next };
}

function endingAs({ id, output }: TaskNode, outcome: string): JobEnding {
  if (outcome === "failed") return { kind: "failed", fault: "error", error: "(an error)" };
  return {
    kind: "finished",
    outcome: outcome === "blocked" || outcome === "noop" ? outcome : "done",
    summary: `(the summary of ${id})`,
    branch: Number(outcome) || undefined,
    report: output && `(the text of ${output})`,
  };
}
