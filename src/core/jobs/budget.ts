import { MINUTE } from "../deadlines.ts";
import type { Definitions, JobLimits } from "../definitions.ts";
import type { Draft } from "../draft.ts";
import { type Control, hasEnded, type Job } from "../records.ts";
import { addSpend, NOTHING_SPENT, type Spend } from "../spend.ts";

const CHAT_TURN_MS = 5 * MINUTE;

/**
 * A bot's own limits over the settings', less what the job has already used or handed to its children. No job may
 * cost more than its project or its day.
 */
export function limitsOf(
  definitions: Definitions,
  job: Pick<Job, "bot" | "allowance" | "cost" | "given"> & Partial<Pick<Job, "cause">>,
): JobLimits {
  const { settings, bots } = definitions;
  const { turns, timeoutMs, usdPerJob, tokensPerJob, usdPerProject, usdPerDay } = settings.limits;
  const own = bots.get(job.bot ?? "")?.limits ?? {};
  const cap = job.bot ? Math.min(own.usdPerJob ?? usdPerJob, usdPerProject, usdPerDay) : 0;
  const left = Math.max(0, Math.min(cap, (job.allowance ?? cap) - usedBy(definitions, job)));
  return {
    turns: own.turns ?? turns,
    timeoutMs: own.timeoutMs ?? (job.cause === "chat" ? Math.min(timeoutMs, CHAT_TURN_MS) : timeoutMs),
    usdPerJob: Math.round(left * 1e6) / 1e6,
    tokensPerJob: Math.round((own.tokensPerJob ?? tokensPerJob) * (cap > 0 ? left / cap : 1)),
  };
}

/** What a job has spent, and what its children have or still may. */
export function usedBy({ settings }: Definitions, job: Pick<Job, "cost" | "given">): number {
  return worthOf(job.cost, settings.limits) + job.given;
}

/** Tokens with no price count at the rate that makes a job's token cap worth its money cap. */
export function worthOf(cost: Spend, limits: JobLimits): number {
  return cost.usd + (cost.unpriced * limits.usdPerJob) / limits.tokensPerJob;
}

/** Lets a job that has no parent spend its whole cap once more. */
export function renewAllowance(definitions: Definitions, job: Job): void {
  job.allowance = usedBy(definitions, job) + limitsOf(definitions, { ...job, allowance: Infinity }).usdPerJob;
}

/** The current day's account. A runner whose clock lags does not turn the day back. */
export function todayOf({ control, now }: Pick<Draft, "control" | "now">): NonNullable<Control["today"]> {
  const day = now.slice(0, 10);
  if (control.today && control.today.day >= day) return { ...control.today };
  return { day, cost: NOTHING_SPENT, extra_usd: 0, declined: false };
}

export function charge(draft: Draft, job: Job, cost: Spend): void {
  job.cost = addSpend(job.cost, cost);
  if (cost.usd === 0 && cost.tokens === 0) return;
  const progress = draft.projects.get(job.project ?? "")?.progress;
  if (progress) progress.cost = addSpend(progress.cost, cost);
  else if (draft.before.broken.has(job.project ?? "")) job.owed = addSpend(job.owed ?? NOTHING_SPENT, cost);
  const today = todayOf(draft);
  draft.control.today = { ...today, cost: addSpend(today.cost, cost) };
}

/** Brings a project that can be read again up to date with a job that ended meanwhile. */
export function settleOwed(draft: Draft, job: Job): void {
  const progress = draft.projects.get(job.project ?? "")?.progress;
  if (!job.owed || draft.before.broken.has(job.project ?? "")) return;
  if (progress) progress.cost = addSpend(progress.cost, job.owed);
  if (job.work && progress?.check) progress.check.stale = true;
  job.owed = undefined;
}

/** `later` means that the job fits once running jobs have given back what they reserved. */
export type Fit = "fits" | "later" | "project-budget" | "day-budget";

export function fitOf(draft: Draft, job: Job, ahead: readonly Job[]): Fit {
  const { limits } = draft.definitions.settings;
  const capOf = (job: Job) => job.claim?.usd ?? limitsOf(draft.definitions, job).usdPerJob;
  const reserved = (jobs: readonly Job[]) => jobs.reduce((sum, job) => sum + capOf(job), 0);
  const used = (cost: Spend) => worthOf(cost, limits);

  const cap = capOf(job);
  if (cap === 0) return "fits";
  const project = draft.projects.get(job.project ?? "");
  const progress = project && !hasEnded(project) ? project.progress : undefined;
  const today = todayOf(draft);
  const inProject = progress ? limits.usdPerProject + progress.extra_usd - used(progress.cost) : Infinity;
  const inDay = limits.usdPerDay + today.extra_usd - used(today.cost);
  const siblings = ahead.filter((other) => progress && other.project === job.project);
  if (cap > inProject) return siblings.length > 0 ? "later" : "project-budget";
  if (cap > inDay) return "day-budget";
  return cap + reserved(siblings) > inProject || cap + reserved(ahead) > inDay ? "later" : "fits";
}
