import type { Workflow, WorkflowNode } from "../definitions.ts";
import { GRAPH } from "../nodes/graph.ts";
import type { Exit, InGraph } from "../nodes/in-graph.ts";
import { currentRound, hasEnded, type Project } from "../records.ts";

const inGraph = ({ kind }: WorkflowNode): InGraph<WorkflowNode> => GRAPH[kind];

/** The usual way comes first. */
export function exitsOf(node: WorkflowNode): Exit[] {
  return inGraph(node).exits(node);
}

export function canEndAt(node: WorkflowNode): boolean {
  return inGraph(node).canEnd?.(node) ?? exitsOf(node).length === 0;
}

/** The nodes after `from` on the way to an end, taking at each the first exit that leads to one. */
export function wayAhead({ nodes }: Workflow, from: string): string[] {
  const seen = new Set([from]);
  const path = [from];
  for (let id = path.at(-1); id !== undefined; id = path.at(-1)) {
    const node = nodes.get(id);
    if (!node || canEndAt(node)) break;
    const next = exitsOf(node).find(({ to }) => !seen.has(to))?.to;
    if (next === undefined) path.pop();
    else {
      seen.add(next);
      path.push(next);
    }
  }
  return path.slice(1);
}

/** Where a project is on its workflow's usual way. A round that was sent back does not count as behind it. */
export function placeOf(project: Project, workflow: Workflow | undefined): { behind: string[]; ahead: string[] } {
  const way: string[] = [];
  for (const node of [...currentRound(project.progress).map((visit) => visit.node), project.phase]) {
    if (way.includes(node)) way.length = way.indexOf(node);
    way.push(node);
  }
  return { behind: way.slice(0, -1), ahead: workflow && !hasEnded(project) ? wayAhead(workflow, project.phase) : [] };
}

/** Who or what acts at a node. */
export function actorAt(node: WorkflowNode, project?: Pick<Project, "bot" | "mode">): string {
  return inGraph(node).actor(node, project);
}
