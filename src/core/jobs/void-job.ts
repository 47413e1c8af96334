import { type Draft, tell } from "../draft.ts";
import { hasEnded, isLive, type Job, visitNumber } from "../records.ts";
import { descendantsOf } from "./family.ts";

/** Stops a job that is no longer wanted, with its children. If it is running, its result will not land. */
export function voidJob(draft: Draft, job: Job, why: string): void {
  if (!isLive(job)) return;
  Object.assign(job, { status: "aborted", error: why, ended: draft.now, woken: undefined, waits_for: undefined });
  voidChildren(draft, job, why);
  if (!job.claim && !job.owed) fileJob(draft, job);
}

/** Unlike a job that is merely no longer wanted, one that someone stops has a result: whoever waits for it is told. */
export function abortJob(draft: Draft, id: string, by: string): void {
  const job = draft.jobs.get(id);
  const error = `It was aborted by ${by}.`;
  voidChildren(draft, { id }, error);
  if (!job || !isLive(job)) return;
  Object.assign(job, { status: "aborted", fault: "cancelled", error, ended: draft.now, waits_for: undefined });
  tell(draft, job, `aborted by ${by}`);
}

/** Follows edits and deletions: a job goes on only while its visit is current and its todo is still its own. */
export function dropUnwantedJobs(draft: Draft): void {
  for (const job of draft.jobs.values()) {
    if (!isLive(job) || isWanted(draft, job)) continue;
    voidJob(draft, job, "Its project or todo was changed or deleted.");
    tell(draft, job, "dropped");
  }
}

export function isWanted(draft: Draft, job: Job): boolean {
  if (isOnHold(draft, job)) return true;
  if (job.cause === "step" || job.cause === "todo") {
    const todo = draft.todos.get(job.todos[0] ?? "");
    if (todo?.status !== "doing" || todo.job !== job.id) return false;
  }
  const project = draft.projects.get(job.project ?? "");
  if (job.visit === undefined) return job.cause !== "spawn" || project?.status !== "cancelled";
  return project !== undefined && !hasEnded(project) && visitNumber(project.progress) === job.visit;
}

/** The file of the job's project or todo is broken, so nothing is decided about the job. */
export function isOnHold({ before }: Draft, job: Job): boolean {
  const todo = job.cause === "route" ? undefined : job.todos[0];
  return (job.visit !== undefined && before.broken.has(job.project ?? "")) || before.broken.has(todo ?? "");
}

export function fileJob(draft: Draft, job: Job): void {
  draft.jobs.delete(job.id);
  job.ended ??= draft.now;
  draft.finished.jobs.push(job);
}

function voidChildren(draft: Draft, { id }: Pick<Job, "id">, why: string): void {
  for (const child of descendantsOf(draft.jobs, id)) {
    voidJob(draft, child, why);
    tell(draft, child, "aborted with its parent");
  }
}
