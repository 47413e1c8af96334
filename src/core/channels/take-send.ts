import { DAY, later, MINUTE } from "../deadlines.ts";
import { type Draft, say } from "../draft.ts";
import type { SendFailed } from "../facts.ts";
import { queuesOf } from "./queues.ts";

const MOST_TRIES = 6;

export function takeSent(draft: Draft, id: string): void {
  const queue = [...queuesOf(draft).values()].find((queue) => queue.some((message) => message.id === id));
  const message = draft.messages.get(id);
  if (!message) return;
  // The time that the next message spent behind this one does not count as time in which no runner took it.
  if (queue?.[0] === message && queue[1]) queue[1].not_before = draft.now;
  draft.messages.delete(id);
  say(draft, undefined, `message sent to ${message.channel}`);
}

/** The waits are 1, 4, 16, 64 and 256 minutes, or longer where the service asks for that. */
export function takeFailedSend(draft: Draft, { id, until, error, parts, waitMs = 0, isRefusal }: SendFailed): void {
  const message = draft.messages.get(id);
  if (message?.claim?.expires !== until) return;
  Object.assign(message, { claim: undefined, error, parts_sent: parts || message.parts_sent });
  if (isRefusal || message.attempts >= MOST_TRIES) Object.assign(message, { stopped: true, held_by: undefined });
  else message.not_before = later(draft.now, Math.max(MINUTE * 4 ** (message.attempts - 1), Math.min(waitMs, DAY)));
  say(draft, undefined, `message for ${message.channel} not sent (try ${message.attempts})`);
}
