import { digest } from "../digest.ts";
import { type Draft, say } from "../draft.ts";
import type { Fact, JobRequested } from "../facts.ts";
import { answerName, postNotice } from "../gates/notices.ts";
import type { Control } from "../records.ts";
import { slugOf } from "../title.ts";
import { endow, giverOf, useSpawns } from "./family.ts";
import { queueJob } from "./queue-job.ts";

const REQUESTS_KEPT = 300;

/** A replay of the request yields the same id. */
export function requestedId({ key, bot, thread }: Pick<JobRequested, "key" | "bot" | "thread">): string {
  return thread ? `chat-${thread.comment}` : `${slugOf(bot)}${idEnding(key)}`;
}

/** How the id of a key's job ends, whichever bot it was for. */
export function idEnding(key: string): string {
  return `-${digest(key).slice(0, 10)}`;
}

export function wasRequested(control: Control, key: string): boolean {
  return control.requests.includes(digest(key));
}

export function requestJob(draft: Draft, request: JobRequested): void {
  const { key, bot, message, by, thread, target, parent: gift } = request;
  const id = requestedId(request);
  const parent = gift && giverOf(draft, gift);
  if (draft.jobs.has(id) || wasRequested(draft.control, key)) return;
  if (gift && !parent) return;
  if (!gift) remember(draft, key);

  const origin = thread
    ? { cause: "chat" as const, thread: thread.number, comment: thread.comment }
    : { cause: "spawn" as const };
  const job = queueJob(draft, { id, bot, ...origin, by, message, target });
  if (!gift || !parent) return;
  endow(draft, parent, job, gift);
  useSpawns(draft, parent, 1);
}

export function refuseRequest(draft: Draft, { key, thread, text }: Extract<Fact, { kind: "request-refused" }>): void {
  if (wasRequested(draft.control, key)) return;
  remember(draft, key);
  postNotice(draft, thread, text).updates = answerName(key);
  say(draft, undefined, `a request on thread ${thread} was refused`);
}

export function remember({ control }: Draft, key: string): void {
  control.requests = [...control.requests, digest(key)].slice(-REQUESTS_KEPT);
}
