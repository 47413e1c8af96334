import { ACT_STALE_MS, isOlder, later, MINUTE } from "../deadlines.ts";
import { type Draft, say } from "../draft.ts";
import type { Message } from "../records.ts";
import { announceGates } from "./announce-gates.ts";
import { canSend, holdMessages } from "./hold-messages.ts";
import { queuesOf } from "./queues.ts";
import { takeFailedSend } from "./take-send.ts";

/** Sending comes before the jobs that the same commit claims, so one commit takes on only a few. */
const MOST_CLAIMED = 3;
const CLAIM_MS = 10 * MINUTE;
const MOST_QUEUED = 50;

/** Claims the messages that are due and that this runner can send. The claim keeps other runners from sending them too. */
export function planSending(draft: Draft): void {
  tidyOutbox(draft);
  holdMessages(draft);
  announceGates(draft);
  const due = [...queuesOf(draft).values()].map(([first]) => first).filter((message) => isDue(draft, message));
  for (const message of due.slice(0, MOST_CLAIMED)) {
    message.claim = { nonce: draft.runner.nonce, expires: later(draft.now, CLAIM_MS) };
    message.attempts += 1;
    draft.effects.push({ kind: "send-message", message: message.id, until: message.claim.expires });
    if (draft.before.messages.has(message.id)) say(draft, undefined, `sending to ${message.channel}`);
  }
}

function tidyOutbox(draft: Draft): void {
  for (const { id, claim, gate, channel } of draft.messages.values()) {
    if (claim && claim.expires > draft.now) continue;
    if (gate && !draft.gates.has(gate)) {
      draft.messages.delete(id);
      say(draft, undefined, `message for ${channel} dropped, as its gate has closed`);
    } else if (claim) {
      const error = "The runner that was sending it stopped before it said how that went.";
      takeFailedSend(draft, { kind: "message-failed", id, until: claim.expires, error });
    }
  }
  // The first is kept, since a gate may be asking about it.
  for (const [, ...rest] of queuesOf(draft).values()) {
    for (const { id, channel } of rest.slice(0, 1 - MOST_QUEUED)) {
      draft.messages.delete(id);
      say(draft, undefined, `an old message for ${channel} dropped, as ${MOST_QUEUED} are waiting`);
    }
  }
}

function isDue(draft: Draft, message: Message): boolean {
  const { runner, now } = draft;
  if (message.claim || message.stopped || (message.not_before ?? "") > now) return false;
  // A gate is told of with its link, if that is on its way.
  const gate = draft.gates.get(message.gate ?? "");
  if (gate && !gate.url && (runner.shows || gate.acting) && !isOlder(gate.created, ACT_STALE_MS, now)) return false;
  return canSend(draft, message);
}
