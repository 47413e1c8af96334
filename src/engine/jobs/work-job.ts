import type { JobEnded, JobEnding } from "../../core/facts.ts";
import { messageOf } from "../../core/failure.ts";
import type { Job } from "../../core/records.ts";
import { NOTHING_SPENT } from "../../core/spend.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Submit, Surroundings } from "../runtime.ts";
import { withinClaim } from "./within-claim.ts";

const MOST_STEPS = 200;
const MOST_ERROR = 4000;

export interface Work {
  around: Surroundings;
  job: Job;
  snapshot: Snapshot;
  submit: Submit;
  /** What the job has used and done so far. It outlives an error, so that a failed job is still paid for. */
  account: Omit<JobEnded, "kind" | "job" | "nonce" | "ending">;
}

export async function workJob(given: Omit<Work, "account">): Promise<JobEnded> {
  const { around, job } = given;
  const work: Work = { ...given, account: { cost: NOTHING_SPENT, turns: 0, steps: [] } };
  const run = async (work: Work) =>
    job.bot ? (await import("./run-bot.ts")).runBot(work) : (await import("./run-command.ts")).runCommand(work);
  const ending = await withinClaim(work, run).catch(
    (error): JobEnding => ({
      kind: "failed",
      fault: around.signal.aborted ? around.stoppedAs : "error",
      error: messageOf(error),
    }),
  );
  // Secrets go first, as one that is cut in two is no longer known.
  if (ending.kind === "failed") ending.error = (await around.filter.redact(ending.error)).slice(0, MOST_ERROR);
  const steps = work.account.steps.slice(-MOST_STEPS);
  return { kind: "job-ended", job: job.id, nonce: job.claim?.nonce ?? "", ending, ...work.account, steps };
}
