import type { Draft } from "../draft.ts";
import { takePhaseResult } from "../projects/take-phase-result.ts";
import { isLive, type Job } from "../records.ts";
import { takeRouteResult, takeTodoResult } from "../todos/take-todo-result.ts";
import { settleOwed } from "./budget.ts";
import { giveBack } from "./family.ts";
import { requeueJob } from "./queue-job.ts";
import { takeSpawnResult } from "./take-spawn-result.ts";
import { fileJob, isOnHold, isWanted } from "./void-job.ts";

/** Acts on each finished job, whether it ended just now or in a tick that got no further. */
export function takeResults(draft: Draft): void {
  for (const job of [...draft.jobs.values()]) {
    settleOwed(draft, job);
    if (!draft.jobs.has(job.id) || isLive(job) || isOnHold(draft, job)) continue;
    // Once it is filed, its project would never be charged.
    if (job.owed && job.status !== "aborted") continue;
    if (job.status === "completed" && job.cause === "spawn" && job.inbox.some(({ kind }) => kind === "message")) {
      requeueJob(draft, job, "has a message to read");
      continue;
    }
    // An aborted job waits here for its runner's bill, long after its abort was acted on.
    const isNews = job.status !== "aborted" || (job.fault && draft.before.jobs.get(job.id)?.status !== "aborted");
    if (isNews && isWanted(draft, job)) takeResult(draft, job);
    if (job.claim || job.owed || isLive(job)) continue;
    giveBack(draft, job);
    fileJob(draft, job);
  }
}

function takeResult(draft: Draft, job: Job): unknown {
  switch (job.cause) {
    case "phase":
    case "repair":
      return takePhaseResult(draft, job);
    case "step":
    case "todo":
      return takeTodoResult(draft, job);
    case "route":
      return takeRouteResult(draft, job);
    case "spawn":
    case "schedule":
    case "chat":
      return takeSpawnResult(draft, job);
  }
}
