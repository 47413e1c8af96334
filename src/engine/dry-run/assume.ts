import type { WorkflowNode } from "../../core/definitions.ts";
import { Failure } from "../../core/failure.ts";
import type { TaskNode } from "../../core/nodes/graph/task.ts";
import { kindOf } from "../../core/nodes/kinds.ts";
import { suggest } from "../../core/suggest.ts";
import type { Snapshot } from "../../store/snapshot.ts";

/** For a node, the outcomes of its next visits in turn. After them it takes its first choice. */
export type Assumptions = ReadonlyMap<string, string[]>;

/** Stands for a job that no node describes, such as a todo's. */
export function errand(id: string, conditions: string[] = []): TaskNode {
  const branches = conditions.map((condition) => ({ condition, next: condition }));
  return { kind: "task", id, line: 1, bot: "", task: "", executor: "inline", steps: false, maxVisits: 1, branches };
}

function choicesAt(node: WorkflowNode): string[] {
  return kindOf(node).rehearsal?.outcomes(node) ?? [];
}

export function checkAssumptions(assumptions: Assumptions, { definitions, state }: Snapshot): void {
  const nodes = [
    ...[...definitions.workflows.values()].flatMap((workflow) => [...workflow.nodes.values()]),
    ...[...state.todos.values()].map(({ id }) => errand(id)),
  ];
  for (const [id, outcomes] of assumptions) {
    const choices = [...new Set(nodes.filter((node) => node.id === id).flatMap(choicesAt))];
    if (choices.length === 0) {
      throw new Failure(
        `No workflow has an outcome at "${id}". ${suggest(
          id,
          nodes.map((node) => node.id),
        )}`,
      );
    }
    const wrong = outcomes.find((outcome) => !choices.includes(outcome));
    if (wrong !== undefined) throw new Failure(`"${id}" cannot end as "${wrong}". Use one of: ${choices.join(", ")}.`);
  }
}

/** Gives each project's next outcome at a node. */
export function assumer(assumptions: Assumptions): (project: string, node: WorkflowNode) => string {
  const asked = new Map<string, number>();
  return (project, node) => {
    const key = `${project}/${node.id}`;
    const turn = asked.get(key) ?? 0;
    asked.set(key, turn + 1);
    const choices = choicesAt(node);
    return choices.find((choice) => choice === assumptions.get(node.id)?.[turn]) ?? choices[0] ?? "done";
  };
}
