import { type Draft, nextId, nodeOf, tell } from "../draft.ts";
import { type Job, type Project, visitNumber } from "../records.ts";
import { NOTHING_SPENT } from "../spend.ts";

type Details = Pick<Job, "id" | "cause"> & Partial<Job>;

export function newJob(now: string, { id, ...details }: Details): Job {
  const lists = { todos: [], choices: [], inbox: [], steps: [] };
  const counts = { attempt: 1, depth: 0, given: 0, wakes: 0, turns: 0, cost: NOTHING_SPENT };
  const job = { id, status: "queued" as const, ...details };
  // The keys that say what the job is come first in its file.
  return Object.assign({ ...job, queued: now, ...counts, ...lists, result: "" }, job);
}

export function queueJob(draft: Draft, details: Details): Job {
  const job = newJob(draft.now, details);
  draft.jobs.set(job.id, job);
  tell(draft, job, `queued${job.attempt > 1 ? ` (attempt ${job.attempt})` : ""}`);
  return job;
}

/** A job for the project's current visit. */
export function queuePhase(draft: Draft, project: Project, details: Partial<Job>): Job {
  const { attempts } = project.progress;
  const id = nextId(draft, project, details.cause === "repair" ? "repair" : project.phase);
  const place = {
    project: project.id,
    node: project.phase,
    visit: visitNumber(project.progress),
    attempt: attempts + 1,
  };
  const node = nodeOf(draft, project);
  const output = node?.kind === "task" && !details.cause ? node.output : undefined;
  return queueJob(draft, { id, bot: details.bot, cause: "phase", ...place, output, ...details });
}

/** Puts the same job back in the queue, for those who hold its id. */
export function requeueJob(draft: Draft, job: Job, why: string): void {
  const over = { ended: undefined, outcome: undefined, fault: undefined, waits_for: undefined, question: undefined };
  Object.assign(job, {
    status: "queued",
    queued: draft.now,
    not_before: job.retry_at,
    retry_at: undefined,
    wakes: 0,
    ...over,
  });
  draft.jobs.set(job.id, job);
  tell(draft, job, why);
}
