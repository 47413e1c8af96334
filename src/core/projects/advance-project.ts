import type { WorkflowNode } from "../definitions.ts";
import { type Draft, gatesOf, jobsOf, nodeOf } from "../draft.ts";
import { blockProject } from "../gates/open-gate.ts";
import { queueJob } from "../jobs/queue-job.ts";
import { hasEnded, isLive, type Project } from "../records.ts";
import { enter, setStatus } from "./move-project.ts";
import { reachGate } from "./reach-gate.ts";

/** Sees to it that a live project has a job or a gate, and that its status says which. */
export function advanceProject(draft: Draft, project: Project): void {
  // A node with nothing to do passes the project on at once. `max_visits` ends any circle of such nodes.
  let visit = 0;
  while (visit < project.progress.trail.length && !hasEnded(project)) {
    visit = project.progress.trail.length;
    const node = nodeOf(draft, project);
    if (node?.kind === "end") enter(draft, project, undefined);
    else if (node && isIdle(draft, project)) startNode(draft, project, node);
  }

  if (hasEnded(project) || project.status === "paused") return;
  const gate = gatesOf(draft, project)[0];
  setStatus(project, !gate ? "active" : gate.reason === "approval" ? "waiting" : "blocked");
}

function isIdle(draft: Draft, project: Project): boolean {
  return project.status !== "paused" && gatesOf(draft, project).length === 0 && !jobsOf(draft, project).some(isLive);
}

function startNode(draft: Draft, project: Project, node: Exclude<WorkflowNode, { kind: "end" }>): void {
  const { trail, extra_visits, reports } = project.progress;
  const visits = trail.filter((visit) => visit.node === node.id).length;
  const allowed = node.maxVisits * (1 + extra_visits.filter((id) => id === node.id).length);
  if (visits > allowed) {
    blockProject(draft, project, {
      reason: "visits",
      title: `Going in circles at ${node.id}`,
      summary: `The project has come back to ${node.id} after ${allowed} visits, which is all that \`max_visits\` allows.`,
      reports: reports.slice(-1),
    });
    return;
  }

  switch (node.kind) {
    case "task":
      queueJob(draft, project, { bot: node.bot });
      break;
    case "run":
      blockProject(draft, project, { title: "Cannot run commands", summary: "This version has no `run` nodes." });
      break;
    case "gate":
      reachGate(draft, project, node);
      break;
  }
}
