import type { Draft } from "../draft.ts";
import type { Fact } from "../facts.ts";
import { type Job, type JobFault, standsAlone } from "../records.ts";
import { NOTHING_SPENT } from "../spend.ts";
import { renewAllowance } from "./budget.ts";
import { failJob, settleClaim } from "./end-job.ts";

export function loseHolder(draft: Draft, { job: id, nonce, how }: Extract<Fact, { kind: "holder-gone" }>): void {
  const job = draft.jobs.get(id);
  if (job?.claim?.nonce !== nonce) return;
  if (how === "cancelled") forfeit(draft, job, "cancelled", "Its run was cancelled.");
  else forfeit(draft, job, "error", "Its runner stopped without reporting.");
}

export function expireClaims(draft: Draft): void {
  for (const job of draft.jobs.values()) {
    if (!job.claim || draft.runner.results?.includes(job.id)) continue;
    if (job.claim.expires <= draft.now) forfeit(draft, job, "error", "Its claim expired with no result.");
  }
}

/** Nobody knows what a lost runner spent, so its whole reservation is charged. */
function forfeit(draft: Draft, job: Job, fault: JobFault, error: string): void {
  settleClaim(draft, job, { ...NOTHING_SPENT, usd: job.claim?.usd ?? 0 });
  if (job.status !== "running") return;
  // A job that keeps its id keeps its bill too, and that charge would leave its retry nothing to spend.
  if (!job.parent && (standsAlone(job) || job.cause === "chat")) renewAllowance(draft.definitions, job);
  failJob(draft, job, fault, error);
}
