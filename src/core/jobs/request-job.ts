import { digest } from "../digest.ts";
import { type Draft, say } from "../draft.ts";
import type { Fact, JobRequested } from "../facts.ts";
import { postNotice } from "../gates/notices.ts";
import type { Control } from "../records.ts";
import { slugOf } from "../title.ts";
import { queueJob } from "./queue-job.ts";

const REQUESTS_KEPT = 300;

/** A replay of the request yields the same id. */
export function requestedId({ key, bot, thread }: Pick<JobRequested, "key" | "bot" | "thread">): string {
  return thread ? `chat-${thread.comment}` : `${slugOf(bot)}-${digest(key).slice(0, 10)}`;
}

export function wasRequested(control: Control, key: string): boolean {
  return control.requests.includes(digest(key));
}

export function requestJob(draft: Draft, request: JobRequested): void {
  const { key, bot, message, by, thread, parent: gift } = request;
  const id = requestedId(request);
  const parent = gift && draft.jobs.get(gift.job);
  if (draft.jobs.has(id) || wasRequested(draft.control, key)) return;
  if (gift && (parent?.status !== "running" || parent.claim?.nonce !== gift.nonce)) return;
  if (!gift) remember(draft, key);

  const origin = thread
    ? { cause: "chat" as const, thread: thread.number, comment: thread.comment }
    : { cause: "spawn" as const };
  const job = queueJob(draft, { id, bot, ...origin, by, message });
  if (!gift || !parent) return;
  const { spawns: most } = draft.definitions.settings.limits;
  Object.assign(job, {
    parent: parent.id,
    project: parent.project,
    thread: parent.thread,
    depth: gift.depth,
    allowance: gift.usd,
    spawns: gift.spawns,
  });
  parent.given += gift.usd;
  parent.spawns = Math.max(0, (parent.spawns ?? most) - 1 - gift.spawns);
}

export function refuseRequest(draft: Draft, { key, thread, text }: Extract<Fact, { kind: "request-refused" }>): void {
  if (wasRequested(draft.control, key)) return;
  remember(draft, key);
  postNotice(draft, thread, text);
  say(draft, undefined, `a request on thread ${thread} was refused`);
}

function remember({ control }: Draft, key: string): void {
  control.requests = [...control.requests, digest(key)].slice(-REQUESTS_KEPT);
}
