import { type Draft, gatesOf, jobsOf, nodeOf, say } from "../draft.ts";
import { blockProject } from "../gates/open-gate.ts";
import { afterFailure } from "../jobs/after-failure.ts";
import { queuePhase } from "../jobs/queue-job.ts";
import { kindOf } from "../nodes/kinds.ts";
import { isLive, type Job, type Project } from "../records.ts";
import { addReport, enter } from "./move-project.ts";
import { safeNodes } from "./repair-project.ts";

/** Code picks the next step: the job's typed result, held against its node. */
export function takePhaseResult(draft: Draft, job: Job): void {
  const project = draft.projects.get(job.project ?? "");
  if (!project) return;
  project.progress.branch ??= job.work;
  if (job.report) addReport(project, job.report);
  if (gatesOf(draft, project).some((gate) => gate.job !== job.id) || jobsOf(draft, project).some(isLive)) return;
  if (job.status !== "completed") takeFailure(draft, project, job);
  else if (job.outcome === "blocked") {
    project.progress.setback = `It was blocked: ${job.result}`;
    blockProject(draft, project, {
      title: `Blocked at ${job.node}`,
      summary: job.result,
      reports: job.report ? [job.report] : [],
    });
  } else if (job.cause === "repair") takeRepair(draft, project, job);
  else takeSuccess(draft, project, job);
}

function takeSuccess(draft: Draft, project: Project, job: Job): void {
  const node = nodeOf(draft, project);
  if (node && kindOf(node).takeResult?.(draft, project, node, job)) return;
  // Whatever the node now is, the project starts on it afresh.
  say(draft, project.id, `the result of ${job.node} no longer fits the workflow`);
  if (node) enter(draft, project, node.id);
}

function takeRepair(draft: Draft, project: Project, job: Job): void {
  const target = job.choices[(job.branch ?? 0) - 1];
  if (!target || !safeNodes(draft, project).includes(target)) return;
  say(draft, project.id, `moved from ${project.phase} to ${target} by ${job.bot}`);
  enter(draft, project, target);
}

function takeFailure(draft: Draft, project: Project, job: Job): void {
  const sequel = afterFailure(draft, job, project.phase);
  Object.assign(project.progress, { attempts: sequel.attempts, setback: sequel.error });
  if (job.cause === "repair") return;
  if (sequel.kind === "stop") blockProject(draft, project, { ...sequel, reports: job.report ? [job.report] : [] });
  else if (job.retry_at) queuePhase(draft, project, { bot: job.bot, not_before: job.retry_at });
}
