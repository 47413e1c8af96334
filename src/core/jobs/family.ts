import { runSpan, traceparentOf } from "../audit/trace-context.ts";
import type { Draft } from "../draft.ts";
import type { JobRequested } from "../facts.ts";
import { isLive, type Job } from "../records.ts";
import { usedBy } from "./budget.ts";

type Gift = NonNullable<JobRequested["parent"]>;

/** The live jobs that a job spawned, and those that they did. */
export function descendantsOf(jobs: ReadonlyMap<string, Job>, id: string): Job[] {
  return [...jobs.values()].filter((job) => isLive(job) && job.ancestors?.includes(id));
}

/** The job that makes a gift, while its claim stands. */
export function giverOf(draft: Draft, gift: Gift): Job | undefined {
  const parent = draft.jobs.get(gift.job);
  return parent?.status === "running" && parent.claim?.nonce === gift.nonce ? parent : undefined;
}

/** A child has only the money and the spawns that its parent gives up, so a whole tree keeps to its root's limits. */
export function endow(draft: Draft, parent: Job, child: Job, gift: Gift): void {
  Object.assign(child, {
    parent: parent.id,
    ancestors: [...(parent.ancestors ?? []), parent.id],
    project: parent.project,
    thread: parent.thread,
    target: parent.target,
    traceparent: traceparentOf(runSpan(parent)),
    depth: gift.depth,
    allowance: usedBy(draft.definitions, child) + gift.usd,
    spawns: gift.spawns,
  });
  parent.given += gift.usd;
  useSpawns(draft, parent, gift.spawns);
}

export function useSpawns(draft: Draft, job: Job, count: number): void {
  job.spawns = Math.max(0, (job.spawns ?? draft.definitions.settings.limits.spawns) - count);
}

/** Call it once the child's bill is in, which for one that was aborted is after its end. */
export function giveBack(draft: Draft, child: Job): void {
  const parent = draft.jobs.get(child.parent ?? "");
  if (!parent || child.allowance === undefined) return;
  parent.given = Math.max(0, parent.given - (child.allowance - usedBy(draft.definitions, child)));
  useSpawns(draft, parent, -(child.spawns ?? 0));
  child.spawns = 0;
}
