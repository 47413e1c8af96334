import type { Plan } from "../../core/plan.ts";
import type { Job } from "../../core/records.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Runtime } from "../runtime.ts";

/** A push that leaves work for GitHub has to start the workflow. Any other would only run the user's CI for nothing. */
export function maySkipCi(runtime: Runtime, snapshot: Snapshot, plan: Plan): boolean {
  if (runtime.runner.holder.kind === "run" || plan.claimed.length > 0) return true;
  return doesItAll(runtime, snapshot, plan) || (runtime.skipsCi === true && !leavesWork(plan));
}

function leavesWork({ state: { jobs, gates, notices }, effects }: Plan): boolean {
  const isQueued = jobs.values().some(({ status }) => status === "queued");
  return isQueued || gates.values().some(({ url }) => !url) || notices.size > 0 || effects.length > 0;
}

/** A server or a pod with a token shows the gates itself, and comes back for the jobs that it accepts. */
function doesItAll({ runner, signal }: Runtime, snapshot: Snapshot, { state }: Plan): boolean {
  const isLeft = (job: Job) => job.status === "queued" && (signal.aborted || runner.accepts?.(job, snapshot) === false);
  return runner.takes === "all" && runner.shows && !state.jobs.values().some(isLeft);
}
