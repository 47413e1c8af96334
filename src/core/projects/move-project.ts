import { type Draft, gatesOf, jobsOf, say } from "../draft.ts";
import { closeGate } from "../gates/close-gate.ts";
import { postNotice } from "../gates/notices.ts";
import { voidJob } from "../jobs/void-job.ts";
import { type Project, type ProjectStatus, visitNumber } from "../records.ts";

const NOTES_KEPT = 20;

export function setStatus(project: Project, status: ProjectStatus): void {
  project.status = status;
  project.progress.status = status;
}

/** Starts a new visit, or with no node to go to, ends the project. */
export function enter(draft: Draft, project: Project, node: string | undefined): void {
  if (node === undefined) {
    endProject(draft, project, "done", "done");
    return;
  }
  const { progress } = project;
  leave(draft, project, `The project has moved on to ${node}.`);
  project.phase = node;
  progress.phase = node;
  progress.trail.push({ node, at: draft.now });
  progress.attempts = 0;
  progress.setback = undefined;
}

export function endProject(draft: Draft, project: Project, status: "done" | "cancelled", story: string): void {
  const { progress } = project;
  const why = `The project is ${status}.`;
  leave(draft, project, why);
  for (const job of draft.jobs.values())
    if (job.project === project.id && job.parent && status === "cancelled") voidJob(draft, job, why);
  // `progress.pull` stays until the notice has closed it, so that a merge which no tick has seen yet still counts.
  if (progress.pull) postNotice(draft, progress.pull.number, `${why} Its branch is kept.`, "closed");
  progress.ended = draft.now;
  setStatus(project, status);
  say(draft, project.id, story);
}

/** Gives up the jobs and gates of the current visit. */
export function leave(draft: Draft, project: Project, why: string): void {
  for (const job of jobsOf(draft, project)) voidJob(draft, job, why);
  for (const gate of gatesOf(draft, project)) closeGate(draft, gate, { status: "withdrawn", text: why });
}

export function recordResult(project: Project, by: string, result: string | undefined): void {
  const visit = project.progress.trail.at(-1);
  if (visit) Object.assign(visit, { by, result });
}

export function addNote(project: Project, by: string, text: string): void {
  if (!text) return;
  const { progress } = project;
  const note = { by, node: project.phase, visit: visitNumber(progress), text };
  progress.notes = [...progress.notes, note].slice(-NOTES_KEPT);
}

export function markApproved(project: Project): void {
  const visit = project.progress.trail.at(-1);
  if (visit) visit.approved = true;
}

export function addReport(project: Project, name: string): void {
  project.progress.reports = [...project.progress.reports.filter((other) => other !== name), name];
}
