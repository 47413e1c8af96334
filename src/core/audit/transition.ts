import type { Fact, JobEnded } from "../facts.ts";
import type { Plan } from "../plan.ts";
import type { Job, State } from "../records.ts";

/** One state commit. Events and spans are both worked out from it, so that no rule has to remember to leave one. */
export interface Transition {
  before: State;
  plan: Plan;
  facts: readonly Fact[];
  now: string;
}

/** How a job stands once a run of it is over. */
export type RunStatus = Exclude<Job["status"], "queued" | "running">;

/** The jobs that the plan keeps or files away. */
export function jobsAfter({ state, finished }: Plan): Job[] {
  return [...finished.jobs, ...state.jobs.values()];
}

/** The run that the commit ends, if any. A job that keeps its id may be queued or claimed again in the same commit. */
export function endedRun({ before, plan, facts }: Transition, job: Job) {
  const claim = before.jobs.get(job.id)?.claim;
  if (!claim || (job.claim && !plan.claimed.includes(job.id))) return undefined;
  const result = facts.find(
    (fact): fact is JobEnded => fact.kind === "job-ended" && fact.job === job.id && fact.nonce === claim.nonce,
  );
  const ending = result?.ending;
  const meant = !ending || ending.kind === "failed" ? "failed" : ending.kind === "suspended" ? "waiting" : "completed";
  const status: RunStatus = job.status === "queued" || job.status === "running" ? meant : job.status;
  return { status, result, fault: job.fault ?? (ending?.kind === "failed" ? ending.fault : undefined) };
}
