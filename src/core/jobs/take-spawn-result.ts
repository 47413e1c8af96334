import type { Draft } from "../draft.ts";
import { postNotice } from "../gates/notices.ts";
import { deliver } from "../projects/deliver.ts";
import { isLive, type Job } from "../records.ts";
import { afterFailure } from "./after-failure.ts";
import { limitsOf, worthOf } from "./budget.ts";
import { requeueJob } from "./queue-job.ts";

const MOST_TOLD = 30_000;

/** A spawn or a message on GitHub keeps its id through every attempt, and its result goes to whoever asked. */
export function takeSpawnResult(draft: Draft, job: Job): void {
  const { definitions } = draft;
  const used = worthOf(job.cost, definitions.settings.limits) + job.given;
  if (job.status === "failed") {
    const sequel = afterFailure(draft, job, job.id);
    // A child has only what it was given. Any other job gets its cap anew.
    if (!job.parent && sequel.kind === "retry")
      job.allowance = used + limitsOf(definitions, { ...job, allowance: Infinity }).usdPerJob;
    if (sequel.kind === "retry" && (!job.parent || limitsOf(definitions, job).usdPerJob > 0)) {
      job.attempt = sequel.attempts + 1;
      requeueJob(draft, job, `queued again${job.attempt > 1 ? ` (attempt ${job.attempt})` : ""}`);
      return;
    }
  }
  // A chat commits straight to the pull request that it is about.
  if (job.status === "completed" && job.cause === "spawn") deliver(draft, job, job.message ?? job.id);

  const outcome = (job.status === "completed" ? job.result : `It did not finish. ${job.error}`).slice(0, MOST_TOLD);
  const delivery = job.delivery
    ? `\n\nIts file changes are on their way to a pull request, as project ${job.delivery}.`
    : "";
  const parent = draft.jobs.get(job.parent ?? "");
  if (parent && isLive(parent)) {
    parent.given = Math.max(0, parent.given - Math.max(0, (job.allowance ?? 0) - used));
    parent.inbox.push({
      kind: "result",
      from: job.id,
      text: `Job ${job.id} is ${job.status}. ${outcome.slice(0, 8000)}${delivery}`,
    });
  } else if (job.thread) {
    postNotice(draft, job.thread, `${job.cause === "chat" ? "" : `**${job.bot}:** `}${outcome}${delivery}`).quotes =
      true;
  }
}
