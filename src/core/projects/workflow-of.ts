import type { Definitions, Workflow, WorkflowNode } from "../definitions.ts";
import type { Project } from "../records.ts";

/** A workflow as plain JSON. */
export type PlainWorkflow = Omit<Workflow, "nodes"> & { nodes: WorkflowNode[] };

/** A step-mode run that was started from a file follows its own copy of that file. */
export function workflowOf(
  { workflows }: Pick<Definitions, "workflows">,
  project: Pick<Project, "workflow" | "copy">,
): Workflow | undefined {
  return project.copy ?? workflows.get(project.workflow);
}

export function withNodeMap(workflow: PlainWorkflow): Workflow {
  return { ...workflow, nodes: new Map(workflow.nodes.map((node) => [node.id, node])) };
}
