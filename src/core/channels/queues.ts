import type { Draft } from "../draft.ts";
import type { Message } from "../records.ts";
import { addressOf } from "./address.ts";

/** The outbox by address, oldest first. Only the first of a queue is tried, which keeps their order. */
export function queuesOf({ messages, definitions }: Draft): Map<string, [Message, ...Message[]]> {
  const queues = new Map<string, [Message, ...Message[]]>();
  const inOrder = [...messages.values()].sort((a, b) => a.created.localeCompare(b.created) || a.id.localeCompare(b.id));
  for (const message of inOrder) {
    const address = addressOf(definitions.settings, message);
    if (!queues.get(address)?.push(message)) queues.set(address, [message]);
  }
  return queues;
}
