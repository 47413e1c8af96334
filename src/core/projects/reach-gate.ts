import { digest } from "../digest.ts";
import { blobAt, type Draft, gatesOf, nodeOf, say } from "../draft.ts";
import type { Offered } from "../facts.ts";
import { postNotice } from "../gates/notices.ts";
import { blockProject, openGate } from "../gates/open-gate.ts";
import { reportFile } from "../layout.ts";
import type { GateNode } from "../nodes/graph/gate.ts";
import { indent, indentConflictMarkers } from "../plain-text.ts";
import { type Offer, type Project, visitNumber } from "../records.ts";
import { titleOf } from "../title.ts";
import { enter, recordResult } from "./move-project.ts";

/** Opens an issue gate. A pull-request gate first needs its branch made ready, which is an effect. */
export function reachGate(draft: Draft, project: Project, node: GateNode): void {
  const report = node.review[0];
  // A step-mode run's changes are in its caller's checkout. With no branch to offer, the gate still has to ask.
  if (node.gate === "issue" || (project.mode === "step" && !report)) openApproval(draft, project, node);
  else if (report && !blobAt(draft, reportFile(project.id, report))) {
    const summary = `The gate ${node.id} reviews ${report}, which does not exist. Add it, or go back to the phase that writes it.`;
    blockProject(draft, project, { title: `No ${report} to review`, summary });
  } else if (!report && !project.progress.branch) skipGate(draft, project, node);
  else {
    const wanted = { serial: project.progress.serial + 1, digest: approvalDigest(draft, project, node) };
    draft.effects.push({ kind: "offer", project: project.id, report, ...wanted });
  }
}

export function takeOffer(draft: Draft, { project: id, serial, digest: shown, result }: Offered): void {
  const project = draft.projects.get(id);
  const node = project && nodeOf(draft, project);
  if (!project || node?.kind !== "gate" || project.status !== "active" || gatesOf(draft, project).length > 0) return;
  if (serial !== project.progress.serial + 1 || shown !== approvalDigest(draft, project, node)) return;

  switch (result.kind) {
    case "ready":
      if (result.update) draft.updates.push(result.update);
      openApproval(draft, project, node, { offer: result.offer });
      break;
    case "unchanged":
      skipGate(draft, project, node);
      break;
    case "conflict":
      sendBackToResolve(draft, project, node, result.files);
      break;
    case "missing": {
      const summary = `${result.branch} held the project's work, and no longer exists. Restore it and approve. Or set \`phase\` in project.md: to ${reworkNode(draft, project, node)} to have the work done again, or to ${node.next ?? "its end"} if it is already merged.`;
      blockProject(draft, project, { title: "The work branch is gone", summary });
      break;
    }
    case "refused":
      // A report needs no branch to be read and approved.
      if (node.review.length > 0) {
        const why = `This is an issue, as the branch for its pull request was refused:\n\n${indent(result.reason)}`;
        openApproval(draft, project, node, { why });
      } else blockProject(draft, project, { title: "The branch cannot be pushed", summary: result.reason });
      break;
  }
}

/** Covers all that a person's answer is about. */
export function approvalDigest(draft: Draft, project: Project, node: GateNode): string {
  const reports = node.review.map((name) => [name, blobAt(draft, reportFile(project.id, name))]);
  // A quoted merge conflict is indented when the goal is first written, which may be after its gate has opened.
  const goal = indentConflictMarkers(project.goal);
  return digest(visitNumber(project.progress), goal, node.gate, node.task, node.approvals, reports);
}

/** Where `/changes` leads: the node that the gate names, or else the last one in which a bot worked. */
export function reworkNode(draft: Draft, project: Project, node: GateNode): string {
  const worked = project.progress.trail.findLast((visit) => nodeOf(draft, project, visit.node)?.kind === "task");
  return node.onChanges ?? worked?.node ?? node.id;
}

function openApproval(
  draft: Draft,
  project: Project,
  node: GateNode,
  { offer, why }: { offer?: Offer; why?: string } = {},
): void {
  const results = project.progress.trail.filter(
    (visit) => visit.result && nodeOf(draft, project, visit.node)?.kind === "task",
  );
  const author = reworkNode(draft, project, node);
  const told = new Set([results.findLast((visit) => visit.node === author), results.at(-1)]);
  const summaries = [...told].flatMap((visit) => (visit ? [`${visit.node}: ${visit.result}`] : []));
  const explanation = node.task.trim().split("\n").slice(1).join("\n").trim();

  const gate = openGate(draft, project, {
    reason: "approval",
    title: titleOf(node.task, 120) || `Approve ${node.id}`,
    summary: [explanation, ...summaries, why].filter(Boolean).join("\n\n"),
    reports: node.review,
  });
  Object.assign(gate, { digest: approvalDigest(draft, project, node), approvals: node.approvals, offer });
}

function skipGate(draft: Draft, project: Project, node: GateNode): void {
  const { progress } = project;
  if (progress.pull) postNotice(draft, progress.pull.number, "The branch no longer changes any file.", "closed");
  progress.pull = undefined;
  // The cause may be a merge that lists do not show yet, which must not pass the gate a second time.
  const visit = progress.trail.at(-1);
  if (visit) visit.skipped = true;
  say(draft, project.id, `${node.id} skipped as no file changed`);
  enter(draft, project, node.next);
}

export function sendBackToResolve(draft: Draft, project: Project, node: GateNode, files: string[]): void {
  const where = files.length > 0 ? ` in ${files.slice(0, 20).join(", ")}` : "";
  recordResult(project, "Project Runner", `The work conflicts with the default branch${where}. Resolve the conflict.`);
  say(draft, project.id, "conflicts with the default branch");
  enter(draft, project, reworkNode(draft, project, node));
}
