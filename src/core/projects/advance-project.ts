import type { WorkflowNode } from "../definitions.ts";
import { type Draft, gatesOf, jobsOf, nodeOf } from "../draft.ts";
import { blockProject } from "../gates/open-gate.ts";
import { kindOf } from "../nodes/kinds.ts";
import { currentRound, hasEnded, isLive, type Project, visitsTo } from "../records.ts";
import { setStatus } from "./move-project.ts";
import { repairProject } from "./repair-project.ts";

/** Sees to it that a live project has a job, a gate or a caller, and that its status says which. */
export function advanceProject(draft: Draft, project: Project): void {
  // A node with nothing to do passes the project on at once. `max_visits` ends any circle of such nodes.
  let visit = 0;
  while (visit < project.progress.trail.length && !hasEnded(project)) {
    visit = project.progress.trail.length;
    const node = nodeOf(draft, project);
    if (gatesOf(draft, project).some(({ reason }) => reason === "chain")) break;
    if (node?.kind === "end") kindOf(node).reach(draft, project, node);
    else if (project.status === "paused" || gatesOf(draft, project).length > 0) break;
    else if (!node && project.mode === "step") break;
    else if (!node) repairProject(draft, project);
    else if (isWithinVisits(draft, project, node)) startNode(draft, project, node);
  }

  if (hasEnded(project) || project.status === "paused") return;
  const gate = gatesOf(draft, project)[0];
  setStatus(project, !gate ? "active" : gate.reason === "approval" ? "waiting" : "blocked");
}

function isWithinVisits(draft: Draft, project: Project, node: WorkflowNode): boolean {
  const { extra_visits, reports } = project.progress;
  const visits = visitsTo(currentRound(project.progress), node.id);
  const allowed = node.maxVisits * (1 + extra_visits.filter((id) => id === node.id).length);
  if (visits <= allowed || jobsOf(draft, project).some(isLive)) return true;
  blockProject(draft, project, {
    reason: "visits",
    title: `Going in circles at ${node.id}`,
    summary: `The project has come back to ${node.id} after ${allowed} visits, which is all that \`max_visits\` allows.`,
    reports: reports.slice(-1),
  });
  return false;
}

function startNode(draft: Draft, project: Project, node: WorkflowNode): void {
  const { step, oversee, reach } = kindOf(node);
  if (project.mode === "step" && step && !step.isIdle?.(node, draft.definitions.settings)) return;
  if (!oversee?.(draft, project, node) && !jobsOf(draft, project).some(isLive)) reach(draft, project, node);
}
