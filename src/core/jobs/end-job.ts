import { later } from "../deadlines.ts";
import { type Draft, nodeOf, say } from "../draft.ts";
import type { Fact, JobEnded } from "../facts.ts";
import { patchFile, reportFile } from "../layout.ts";
import { isLive, type Job, type JobFault } from "../records.ts";
import { NOTHING_SPENT, type Spend } from "../spend.ts";
import { charge } from "./budget.ts";

/** Lands a runner's result, if its claim stands. An aborted job only settles what it spent. */
export function endJob(draft: Draft, fact: JobEnded): void {
  const job = draft.jobs.get(fact.job);
  if (job?.claim?.nonce !== fact.nonce) return;
  Object.assign(job, { model: fact.model, turns: fact.turns, steps: fact.steps });
  settle(draft, job, fact.cost);
  if (job.status !== "running") return;
  const project = draft.projects.get(job.project);
  if (project ? project.progress.trail.length !== job.visit : !draft.before.broken.has(job.project)) {
    voidJob(draft, job, "The project had moved on.");
    return;
  }

  if (fact.update) draft.updates.push(fact.update);
  if (fact.patch) draft.files.set(patchFile(job.project, job.id), { text: fact.patch });
  job.work = fact.update?.branch;
  const { ending } = fact;
  if (ending.kind === "failed") {
    fail(draft, job, ending.fault, ending.error);
    if (ending.waitMs) job.retry_at = later(draft.now, ending.waitMs);
    return;
  }

  const { outcome, summary, branch, report } = ending;
  Object.assign(job, { status: "completed", outcome, branch, result: summary });
  if (report) {
    const node = project && nodeOf(draft, project);
    // A blocked bot's account must not replace a report that earlier work produced.
    job.report = (outcome !== "blocked" && node?.kind === "task" && node.output) || `${job.node}-notes.md`;
    draft.files.set(reportFile(job.project, job.report), { text: `${report.trimEnd()}\n` });
  }
  say(draft, job.project, `${job.node} ${outcome === "noop" ? "had nothing to do" : outcome}`);
}

/** Stops a job that is no longer wanted. If it is running, its result will not land. */
export function voidJob(draft: Draft, job: Job, why: string): void {
  if (!isLive(job)) return;
  Object.assign(job, { status: "aborted", error: why, ended: draft.now, woken: undefined });
  if (!job.claim) fileJob(draft, job);
}

export function abortJob(draft: Draft, id: string, by: string): void {
  const job = draft.jobs.get(id);
  if (!job || !isLive(job)) return;
  Object.assign(job, { status: "aborted", fault: "cancelled", error: `It was aborted by ${by}.`, ended: draft.now });
  say(draft, job.project, `${job.node} aborted by ${by}`);
}

export function loseHolder(draft: Draft, { job: id, nonce, how }: Extract<Fact, { kind: "holder-gone" }>): void {
  const job = draft.jobs.get(id);
  if (job?.claim?.nonce !== nonce) return;
  if (how === "cancelled") forfeit(draft, job, "cancelled", "Its run was cancelled.");
  else forfeit(draft, job, "error", "Its runner stopped without reporting.");
}

export function expireClaims(draft: Draft): void {
  for (const job of draft.jobs.values()) {
    if (job.claim && job.claim.expires <= draft.now) forfeit(draft, job, "error", "Its claim expired with no result.");
  }
}

export function fileJob(draft: Draft, job: Job): void {
  draft.jobs.delete(job.id);
  draft.finished.jobs.push({ ...job, ended: job.ended ?? draft.now });
}

/** Nobody knows what a lost runner spent, so its whole reservation is charged. */
function forfeit(draft: Draft, job: Job, fault: JobFault, error: string): void {
  settle(draft, job, { ...NOTHING_SPENT, usd: job.claim?.usd ?? 0 });
  if (job.status === "running") fail(draft, job, fault, error);
}

function settle(draft: Draft, job: Job, cost: Spend): void {
  charge(draft, job, cost);
  job.claim = undefined;
  job.ended = draft.now;
  if (job.status !== "running") say(draft, job.project, `${job.node} stopped`);
}

function fail(draft: Draft, job: Job, fault: JobFault, error: string): void {
  Object.assign(job, { status: "failed", fault, error });
  say(
    draft,
    job.project,
    `${job.node} ${fault === "error" || fault === "stuck" ? "failed" : fault === "conflict" ? "conflicted" : fault}`,
  );
}
