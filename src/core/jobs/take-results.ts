import { type Draft, gatesOf, jobsOf, nodeOf, say } from "../draft.ts";
import { blockProject, openGate } from "../gates/open-gate.ts";
import { enter, recordResult } from "../projects/move-project.ts";
import { hasEnded, isLive, type Job, type Project } from "../records.ts";
import { hasGate } from "./assign-jobs.ts";
import { fileJob, voidJob } from "./end-job.ts";
import { queueJob } from "./queue-job.ts";

/** Moves each project on from its finished job, whether that ended just now or in a tick that got no further. */
export function takeResults(draft: Draft): void {
  for (const job of [...draft.jobs.values()]) {
    if (!draft.jobs.has(job.id) || draft.before.broken.has(job.project)) continue;
    const project = draft.projects.get(job.project);
    const isCurrent = project && !hasEnded(project) && project.progress.trail.length === job.visit;
    if (isLive(job)) {
      if (isCurrent) continue;
      voidJob(draft, job, "Its project was deleted or has moved on.");
      say(draft, job.project, `${job.node} dropped`);
      continue;
    }

    if (!job.claim) fileJob(draft, job);
    if (project && job.work) project.progress.branch = job.work;
    // An aborted job waits here for its runner's bill, and a person may have let the project go on meanwhile.
    const isNews = job.status !== "aborted" || (job.fault && draft.before.jobs.get(job.id)?.status !== "aborted");
    if (!isCurrent || !isNews || gatesOf(draft, project).length > 0 || jobsOf(draft, project).some(isLive)) continue;
    if (job.status === "completed") takeSuccess(draft, project, job);
    else takeFailure(draft, project, job);
  }
}

function takeSuccess(draft: Draft, project: Project, job: Job): void {
  const { progress } = project;
  if (job.report) progress.reports = [...progress.reports.filter((name) => name !== job.report), job.report];
  if (job.outcome === "blocked") {
    progress.setback = `It was blocked: ${job.result}`;
    const reports = job.report ? [job.report] : [];
    blockProject(draft, project, { title: `Blocked at ${job.node}`, summary: job.result, reports });
    return;
  }

  const node = nodeOf(draft, project);
  const branches = node?.kind === "task" ? node.branches : [];
  const branch = branches[(job.branch ?? 0) - 1];
  if (node?.kind !== "task" || (branches.length > 0 && !branch)) {
    takeFailure(draft, project, { ...job, error: "Its result does not fit the workflow as it is now." });
    return;
  }
  recordResult(project, job.bot ?? job.node, job.result);
  enter(draft, project, branch?.next ?? node.next);
}

function takeFailure(draft: Draft, project: Project, job: Job): void {
  const { progress } = project;
  const error = job.error ?? "It gave no reason.";
  progress.setback = error;
  switch (job.fault ?? "error") {
    case "interrupted":
      return;
    case "halted":
      if (hasGate(draft, "model")) return;
      openGate(draft, undefined, { reason: "model", title: "The model cannot be reached", summary: error });
      return;
    case "cancelled":
      blockProject(draft, project, { title: `Go on with ${job.node}?`, summary: `Job ${job.id} stopped. ${error}` });
      return;
    case "stuck":
      blockProject(draft, project, { title: `Stuck at ${job.node}`, summary: error });
      return;
    case "error":
    case "conflict":
    case "capped":
    case "deferred":
      progress.attempts += 1;
      if (progress.attempts < draft.definitions.settings.limits.attempts) {
        queueJob(draft, project, { bot: job.bot, not_before: job.retry_at });
        return;
      }
      blockProject(draft, project, {
        title: `${job.node} keeps failing`,
        summary: `Attempt ${progress.attempts} was the last that \`limits.attempts\` allows. ${error}`,
      });
  }
}
