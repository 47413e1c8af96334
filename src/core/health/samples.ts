import type { Job, JobFault } from "../records.ts";
import { addSpend, NOTHING_SPENT, type Spend } from "../spend.ts";
import { titleOf } from "../title.ts";

/** A job with its retries. They share a cause, so counting each would make one mishap look like a pattern. */
export interface Sample {
  /** The last attempt. */
  job: Job;
  failed: boolean;
  /** Whether the project came back to its node. Only one sample of each visit says. */
  redone?: boolean;
  cost: Spend;
  seconds: number;
  errors: { kind: string; job: string; error: string }[];
}

/** Endings that say nothing about the bot. */
const NOT_ITS_DOING: (JobFault | undefined)[] = ["interrupted", "cancelled", "deferred", "conflict"];

/** Bots' finished jobs, newest first. */
export function samplesOf(jobs: Job[]): Sample[] {
  const placeOf = ({ project, node }: Job) => `${project}/${node}`;
  const lastVisits = new Map<string, number>();
  const attempts = new Map<string, Job[]>();
  for (const job of jobs.toSorted((a, b) => Date.parse(b.started ?? b.queued) - Date.parse(a.started ?? a.queued))) {
    const { bot, visit, todos, status, definitions } = job;
    if (visit !== undefined) lastVisits.set(placeOf(job), Math.max(visit, lastVisits.get(placeOf(job)) ?? 0));
    if (!bot || !job.started || (status !== "completed" && status !== "failed") || NOT_ITS_DOING.includes(job.fault))
      continue;
    const work = visit !== undefined || job.cause === "todo" ? [placeOf(job), visit, todos] : job.id;
    const key = JSON.stringify([bot, definitions, work]);
    attempts.set(key, [...(attempts.get(key) ?? []), job]);
  }

  const counted = new Set<string>();
  return [...attempts.values()].map((tries) => {
    const job = tries[0] as Job;
    const visit = `${placeOf(job)}/${job.visit}/${job.bot}`;
    const speaksForVisit = job.visit !== undefined && !counted.has(visit);
    counted.add(visit);
    return {
      job,
      failed: tries.some(hasFailed),
      redone: speaksForVisit ? (job.visit ?? 0) < (lastVisits.get(placeOf(job)) ?? 0) : undefined,
      cost: tries.map(({ cost }) => cost).reduce(addSpend, NOTHING_SPENT),
      seconds: tries.reduce((sum, each) => sum + secondsOf(each), 0),
      errors: tries.flatMap(({ id, error }) =>
        error ? [{ kind: kindOf(error), job: id, error: titleOf(error, 200) }] : [],
      ),
    };
  });
}

/** A job that keeps its id through its retries has only its count of attempts to show for them. */
function hasFailed({ status, outcome, attempt, visit, todos }: Job): boolean {
  return status === "failed" || outcome === "blocked" || (attempt > 1 && visit === undefined && todos.length === 0);
}

function secondsOf({ started = "", ended = started }: Job): number {
  return (Date.parse(ended) - Date.parse(started)) / 1000;
}

/** An error without what differs from one job to the next: quotations, paths, ids and numbers, but for HTTP statuses. */
function kindOf(error: string): string {
  return titleOf(error, 200)
    .replace(/"[^"]*"|`[^`]*`/g, "_")
    .split(" ")
    .map((word) => (/[\d/]|\w\.\w/.test(word) && !/^\(?[45]\d\d\W*$/.test(word) ? "_" : word))
    .slice(0, 12)
    .join(" ");
}
