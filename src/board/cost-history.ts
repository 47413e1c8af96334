import { DAY, later } from "../core/deadlines.ts";
import type { Job } from "../core/records.ts";
import { addSpend, NOTHING_SPENT } from "../core/spend.ts";
import type { CostHistory, Share } from "./board.ts";

const DAYS_SHOWN = 30;

/** The days that the board covers, in UTC and oldest first. */
export function daysUpTo(now: string): string[] {
  return Array.from({ length: DAYS_SHOWN }, (_, index) => later(now, (index + 1 - DAYS_SHOWN) * DAY).slice(0, 10));
}

/** A job's whole cost counts on the day that it ended, and a live job's counts today. */
export function costHistory(jobs: Job[], now: string): CostHistory {
  const days = daysUpTo(now);
  const dayOf = ({ ended = now }: Job) => ended.slice(0, 10);
  const counted = jobs.filter((job) => job.status !== "queued" && days.includes(dayOf(job)));
  const largestFirst = (a: Share, b: Share) => b.cost.usd - a.cost.usd || b.cost.tokens - a.cost.tokens;
  return {
    days: shares(counted, dayOf, days),
    bots: shares(counted, ({ bot }) => bot ?? "commands").sort(largestFirst),
    projects: shares(counted, ({ project }) => project ?? "no project").sort(largestFirst),
  };
}

function shares(jobs: Job[], nameOf: (job: Job) => string, names: string[] = []): Share[] {
  const empty = (name: string): Share => ({ name, cost: NOTHING_SPENT, jobs: 0 });
  const found = new Map(names.map((name) => [name, empty(name)]));
  for (const job of jobs) {
    const { name, cost, jobs } = found.get(nameOf(job)) ?? empty(nameOf(job));
    found.set(name, { name, cost: addSpend(cost, job.cost), jobs: jobs + 1 });
  }
  return [...found.values()];
}
