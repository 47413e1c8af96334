import type { Definitions, JobLimits } from "../definitions.ts";
import type { Draft } from "../draft.ts";
import type { Control, Job } from "../records.ts";
import { addSpend, NOTHING_SPENT, type Spend } from "../spend.ts";

/** A bot's own limits over the settings'. No job may cost more than its project or its day. */
export function limitsOf({ settings, bots }: Definitions, job: Job): JobLimits {
  const { turns, timeoutMs, usdPerJob, tokensPerJob, usdPerProject, usdPerDay } = settings.limits;
  const own = bots.get(job.bot ?? "")?.limits ?? {};
  return {
    turns: own.turns ?? turns,
    timeoutMs: own.timeoutMs ?? timeoutMs,
    usdPerJob: job.bot ? Math.min(own.usdPerJob ?? usdPerJob, usdPerProject, usdPerDay) : 0,
    tokensPerJob: own.tokensPerJob ?? tokensPerJob,
  };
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
  const progress = draft.projects.get(job.project)?.progress;
  if (progress) progress.cost = addSpend(progress.cost, cost);
  const today = todayOf(draft);
  draft.control.today = { ...today, cost: addSpend(today.cost, cost) };
}

/** `later` means that the job fits once running jobs have given back what they reserved. */
export type Fit = "fits" | "later" | "project-budget" | "day-budget";

export function fitOf(draft: Draft, job: Job, ahead: readonly Job[]): Fit {
  const { limits } = draft.definitions.settings;
  const capOf = (job: Job) => job.claim?.usd ?? limitsOf(draft.definitions, job).usdPerJob;
  const reserved = (jobs: readonly Job[]) => jobs.reduce((sum, job) => sum + capOf(job), 0);
  // Tokens with no price count at the rate that makes a job's token cap worth its money cap.
  const used = (cost: Spend) => cost.usd + (cost.unpriced * limits.usdPerJob) / limits.tokensPerJob;

  const cap = capOf(job);
  if (cap === 0) return "fits";
  const progress = draft.projects.get(job.project)?.progress;
  const today = todayOf(draft);
  const inProject = progress ? limits.usdPerProject + progress.extra_usd - used(progress.cost) : Infinity;
  const inDay = limits.usdPerDay + today.extra_usd - used(today.cost);
  const siblings = ahead.filter((other) => other.project === job.project);
  if (cap > inProject) return siblings.length > 0 ? "later" : "project-budget";
  if (cap > inDay) return "day-budget";
  return cap + reserved(siblings) > inProject || cap + reserved(ahead) > inDay ? "later" : "fits";
}
