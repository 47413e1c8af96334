import type { Workflow, WorkflowNode } from "../definitions.ts";
import { currentRound, hasEnded, type Project } from "../records.ts";

/** A way out of a node. A `detour` is taken when a person or a command says no. */
export interface Exit {
  to: string;
  when?: string;
  detour: boolean;
}

/** The usual way comes first. */
export function exitsOf(node: WorkflowNode): Exit[] {
  const exit = (to: string | undefined, when?: string, detour = false) => (to ? [{ to, when, detour }] : []);
  switch (node.kind) {
    case "end":
      return [];
    case "task":
      return [...node.branches.flatMap(({ next, condition }) => exit(next, condition)), ...exit(node.next)];
    case "gate":
      return [
        ...exit(node.next, node.gate === "pr" ? "merged" : "approved"),
        ...exit(node.onChanges, "changes", true),
        ...exit(node.onReject, "rejected", true),
      ];
    case "run":
      return [
        ...node.branches.flatMap(({ next, exitCode }) =>
          exit(next, exitCode === "failure" ? "fails" : `exit ${exitCode}`, exitCode !== 0),
        ),
        ...exit(node.next),
      ].sort((a, b) => Number(a.detour) - Number(b.detour));
  }
}

/** A gate with no `next` ends the project on approval, whatever detours it has. */
export function canEndAt(node: WorkflowNode): boolean {
  return node.kind === "gate" ? !node.next : exitsOf(node).length === 0;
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
  switch (node.kind) {
    case "task":
      return project?.mode === "step" ? "the caller" : (project?.bot ?? node.bot);
    case "gate":
      return node.gate === "pr" ? "a person merges" : "a person approves";
    case "run":
      return "a command";
    case "end":
      return "";
  }
}
