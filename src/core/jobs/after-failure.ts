import { type Draft, hasGate } from "../draft.ts";
import { openGate } from "../gates/open-gate.ts";
import type { Job } from "../records.ts";

/** `attempts` counts the failures that were the job's own. */
export type Sequel = { attempts: number; error: string } & (
  | { kind: "retry" }
  | { kind: "stop"; title: string; summary: string }
);

/** Whether a job that did not complete is tried again, whatever it was for. `name` is what a person calls its work. */
export function afterFailure(draft: Draft, job: Job, name: string): Sequel {
  const error = job.error ?? "It gave no reason.";
  const uncounted = { attempts: job.attempt - 1, error };
  const counted = { attempts: job.attempt, error };
  switch (job.fault ?? "error") {
    case "halted":
      if (!hasGate(draft, "model"))
        openGate(draft, undefined, { reason: "model", title: "The model cannot be reached", summary: error });
      return { kind: "retry", ...uncounted };
    case "interrupted":
      return { kind: "retry", ...uncounted };
    case "cancelled":
      return { kind: "stop", ...uncounted, title: `Go on with ${name}?`, summary: `Job ${job.id} stopped. ${error}` };
    case "stuck":
      return { kind: "stop", ...counted, title: `Stuck at ${name}`, summary: error };
    case "error":
    case "conflict":
    case "capped":
    case "deferred": {
      // Steps that run side by side may conflict through no fault of their own, as often as there are others.
      const { attempts, parallelJobs } = draft.definitions.settings.limits;
      if (job.attempt < attempts + (job.fault === "conflict" ? parallelJobs : 0)) return { kind: "retry", ...counted };
      const summary = `Attempt ${job.attempt} was the last that \`limits.attempts\` allows. ${error}`;
      return { kind: "stop", ...counted, title: `${name} keeps failing`, summary };
    }
  }
}
