import type { CommandGiven } from "../../core/facts.ts";
import { EXIT, Failure } from "../../core/failure.ts";
import { descendantsOf } from "../../core/jobs/family.ts";
import { hasEnded, isLive } from "../../core/records.ts";
import type { Runtime } from "../runtime.ts";
import { caughtUp, type TickOutcome, tick } from "../tick.ts";
import { projectNamed } from "./look-up.ts";
import { jobNamed } from "./read-jobs.ts";

/** Pauses, resumes or cancels a project, or pauses or resumes the whole squad. */
export async function steer(runtime: Runtime, order: Omit<CommandGiven, "kind" | "comment">): Promise<TickOutcome> {
  const snapshot = await caughtUp(runtime, await runtime.read({ fetch: true }));
  const project = order.project === undefined ? undefined : projectNamed(snapshot, order.project);
  if (project && hasEnded(project) && !(project.status === "cancelled" && order.command === "cancel")) {
    throw new Failure(`The project "${project.id}" is already ${project.status}.`, { exit: EXIT.conflict });
  }
  return tick(runtime, { snapshot, facts: [{ kind: "command", ...order }], observe: false });
}

export async function abortJob(runtime: Runtime, id: string, by: string): Promise<TickOutcome> {
  const snapshot = await runtime.read({ fetch: true });
  const job = await jobNamed(runtime, snapshot, id);
  if (!isLive(job) && descendantsOf(snapshot.state.jobs, id).length === 0)
    throw new Failure(`The job ${id} is already ${job.status}.`, { exit: EXIT.conflict });
  return tick(runtime, { snapshot, facts: [{ kind: "abort-requested", job: id, by }], observe: false });
}
