import { type Draft, nextId, say } from "../draft.ts";
import type { Job, Project } from "../records.ts";
import { NOTHING_SPENT } from "../spend.ts";

export function queueJob(draft: Draft, project: Project, details: Pick<Job, "bot" | "not_before">): void {
  const attempt = project.progress.attempts + 1;
  const job: Job = {
    id: nextId(draft, project, project.phase),
    status: "queued",
    bot: details.bot,
    cause: "phase",
    project: project.id,
    node: project.phase,
    visit: project.progress.trail.length,
    attempt,
    queued: draft.now,
    not_before: details.not_before,
    wakes: 0,
    cost: NOTHING_SPENT,
    turns: 0,
    steps: [],
    result: "",
  };
  draft.jobs.set(job.id, job);
  say(draft, project.id, `${job.node} queued${attempt > 1 ? ` (attempt ${attempt})` : ""}`);
}
