import { spanAbove, traceparentOf } from "../audit/trace-context.ts";
import { CLAIM_MARGIN_MS, HARD_DEADLINE_GRACE_MS, isOlder, later, WAKE_STALE_MS } from "../deadlines.ts";
import { digest } from "../digest.ts";
import { type Draft, gatesOf, hasGate, tell } from "../draft.ts";
import { blockProject, openGate } from "../gates/open-gate.ts";
import { stampOf } from "../health/stamp.ts";
import type { Job, Project } from "../records.ts";
import { describeSpend, dollars } from "../spend.ts";
import { fitOf, limitsOf, todayOf } from "./budget.ts";
import { failJob } from "./end-job.ts";
import { takeResults } from "./take-results.ts";

const MAX_WAKES = 5;

/** Gives the free places to queued jobs: this runner claims what it can, and wakes other runners for the rest. */
export function assignJobs(draft: Draft): void {
  const { runner, definitions } = draft;
  if (draft.control.paused || hasGate(draft, "model")) return;

  const placed = [...draft.jobs.values()].filter((job) => job.claim);
  for (const job of dueJobs(draft)) {
    const project = draft.projects.get(job.project ?? "");
    if (placed.length >= definitions.settings.limits.parallelJobs) break;
    if (job.status !== "queued" || !mayStart(draft, job, project)) continue;
    const fit = fitOf(draft, job, placed);
    if (project && fit === "project-budget" && gatesOf(draft, project).length === 0) stopProject(draft, project, job);
    if (fit === "day-budget") stopDay(draft);
    if (fit !== "fits") continue;

    const { timeoutMs, usdPerJob } = limitsOf(definitions, job);
    const expires = later(draft.now, timeoutMs + HARD_DEADLINE_GRACE_MS + CLAIM_MARGIN_MS);
    const hasTime = !runner.until || expires <= runner.until;
    if (draft.claimed.length < runner.takes && hasTime && runner.accepts(job)) {
      // A runner may claim a job again while its expired try still runs, and must not take one result for the other.
      const claim = { nonce: digest(runner.nonce, draft.now), expires, usd: usdPerJob, holder: runner.holder };
      Object.assign(job, { status: "running", claim, started: draft.now, run_url: runner.url, woken: undefined });
      job.definitions = stampOf(definitions, job.bot);
      job.traceparent ??= traceparentOf(spanAbove(job, draft));
      draft.claimed.push(job.id);
      tell(draft, job, `started${job.bot ? ` by ${job.bot}` : ""}`);
    } else if (runner.wakes) wake(draft, job);
    else continue;
    placed.push(job);
  }
}

/** The job that this runner was woken for comes first, then those that were promised a place, then the oldest. */
function dueJobs(draft: Draft): Job[] {
  const rank = (job: Job) => (job.id === draft.runner.prefers ? 0 : isAwaited(draft, job) ? 1 : 2);
  return [...draft.jobs.values()]
    .filter((job) => job.status === "queued" && (job.not_before ?? "") <= draft.now)
    .filter((job) => job.bot === undefined || draft.definitions.bots.has(job.bot))
    .sort(
      (a, b) => rank(a) - rank(b) || Date.parse(a.queued) - Date.parse(b.queued) || (a.comment ?? 0) - (b.comment ?? 0),
    );
}

function mayStart(draft: Draft, job: Job, project: Project | undefined): boolean {
  if ([job.project ?? "", ...job.todos].some((id) => job.cause !== "route" && draft.before.broken.has(id)))
    return false;
  if (job.visit !== undefined) return project?.status === "active" && gatesOf(draft, project).length === 0;
  if (project?.status === "paused") return false;
  if (job.cause === "chat" && !draft.runner.shows) return false;
  // A conversation's messages are answered in order.
  const isAhead = (other: Job) =>
    other.cause === "chat" && other.thread === job.thread && (other.comment ?? 0) < (job.comment ?? 0);
  return job.cause !== "chat" || !draft.jobs.values().some((other) => isAhead(other) && other.status !== "waiting");
}

function isAwaited(draft: Draft, job: Job): boolean {
  return job.woken !== undefined && !isOlder(job.woken, WAKE_STALE_MS, draft.now);
}

function wake(draft: Draft, job: Job): void {
  if (isAwaited(draft, job)) return;
  if (job.wakes >= MAX_WAKES) {
    const error = `No runner took the job after ${MAX_WAKES} dispatches. Check that the Forgeline workflow is enabled, and that the Action's \`time-limit\` is longer than the job's \`timeout\`.`;
    failJob(draft, job, "stuck", error);
    takeResults(draft);
    return;
  }
  job.woken = draft.now;
  job.wakes += 1;
  draft.effects.push({ kind: "wake", job: job.id });
  if (draft.before.jobs.has(job.id)) tell(draft, job, "handed off");
}

function stopProject(draft: Draft, project: Project, job: Job): void {
  const { usdPerProject } = draft.definitions.settings.limits;
  const { cost, extra_usd } = project.progress;
  blockProject(draft, project, {
    reason: "project-budget",
    title: "The project's budget is used up",
    summary: `It has used ${describeSpend(cost)} of ${dollars(usdPerProject + extra_usd)}, and the next job may cost ${dollars(limitsOf(draft.definitions, job).usdPerJob)}. Approving allows another ${dollars(usdPerProject)} (\`limits.usd_per_project\`).`,
  });
}

function stopDay(draft: Draft): void {
  const today = todayOf(draft);
  if (today.declined || hasGate(draft, "day-budget")) return;
  const { usdPerDay } = draft.definitions.settings.limits;
  openGate(draft, undefined, {
    reason: "day-budget",
    title: "Today's budget is used up",
    summary: `The squad has used ${describeSpend(today.cost)} of ${dollars(usdPerDay + today.extra_usd)} today, which leaves too little for the next job. Work goes on by itself after midnight UTC. Approving allows another ${dollars(usdPerDay)} today (\`limits.usd_per_day\`).`,
  });
}
