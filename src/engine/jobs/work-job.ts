import type { JobEnded } from "../../core/facts.ts";
import { messageOf } from "../../core/failure.ts";
import type { Job } from "../../core/records.ts";
import { NOTHING_SPENT } from "../../core/spend.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Surroundings } from "../runtime.ts";
import { assignmentOf } from "./brief-job.ts";
import { runBot } from "./run-bot.ts";

const MOST_STEPS = 200;
const MOST_ERROR = 4000;

/** What a job has used and done so far. It outlives an error, so that a failed job is still paid for. */
export type Account = Pick<JobEnded, "model" | "cost" | "turns" | "steps" | "update">;

export async function workJob(around: Surroundings, job: Job, snapshot: Snapshot): Promise<JobEnded> {
  const account: Account = { cost: NOTHING_SPENT, turns: 0, steps: [] };
  const work = async () => runBot(around, { assignment: assignmentOf(job, snapshot), snapshot, account });
  const ending = await work().catch((error): JobEnded["ending"] => ({
    kind: "failed",
    fault: around.signal.aborted ? around.stoppedAs : "error",
    error: messageOf(error),
  }));
  // Secrets go first, as one that is cut in two is no longer known.
  if (ending.kind === "failed") ending.error = (await around.filter.redact(ending.error)).slice(0, MOST_ERROR);
  const steps = account.steps.slice(-MOST_STEPS);
  return { kind: "job-ended", job: job.id, nonce: job.claim?.nonce ?? "", ending, ...account, steps };
}
