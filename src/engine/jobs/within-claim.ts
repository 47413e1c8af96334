import { LONGEST_TIMER_MS, MINUTE } from "../../core/deadlines.ts";
import type { JobEnding } from "../../core/facts.ts";
import type { Work } from "./work-job.ts";

/** The end of a claim is kept for saving the work and pushing the result. */
const LANDING_MS = 3 * MINUTE;

export const OVERDUE = new Error(
  "The job ran out of time (limits.timeout), counting `setup` and any wait for a slot. Raise the limit if it needs more.",
);

/** Stops a job while its result can still land. Setup, installs and slots each have a limit, but their sum has none. */
export async function withinClaim(work: Work, run: (work: Work) => Promise<JobEnding>): Promise<JobEnding> {
  const { around, job } = work;
  if (!job.claim) return run(work);
  const overdue = new AbortController();
  const left = Date.parse(job.claim.expires) - LANDING_MS - Date.parse(around.now());
  const timer = setTimeout(() => overdue.abort(OVERDUE), Math.min(left, LONGEST_TIMER_MS));
  const signal = AbortSignal.any([around.signal, overdue.signal]);
  const capped = { kind: "failed", fault: "capped", error: OVERDUE.message } as const;
  try {
    const ending = await run({ ...work, around: { ...around, signal } });
    return ending.kind === "failed" && signal.reason === OVERDUE ? capped : ending;
  } catch (error) {
    if (signal.reason === OVERDUE) return capped;
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
