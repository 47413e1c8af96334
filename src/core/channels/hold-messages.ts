import { DAY, isOlder, MINUTE } from "../deadlines.ts";
import type { Settings } from "../definitions.ts";
import { type Draft, say } from "../draft.ts";
import type { GateAnswered } from "../facts.ts";
import { closeGate } from "../gates/close-gate.ts";
import { openGate } from "../gates/open-gate.ts";
import type { Gate, Message } from "../records.ts";
import { CHANNEL_FACTS } from "../target.ts";
import { tokenEnvOf } from "./address.ts";
import { queuesOf } from "./queues.ts";

/** How long a message that is due waits for a runner that can send it. A chat may well stay shut for days. */
const PATIENCE_MS = { service: 6 * 60 * MINUTE, conversation: 7 * DAY };

/** Keeps one gate open for each address whose messages do not get through, and no other. */
export function holdMessages(draft: Draft): void {
  const holding = new Set(draft.messages.values().map(({ held_by }) => held_by));
  for (const gate of draft.gates.values()) {
    if (gate.reason !== "message" || holding.has(gate.id)) continue;
    closeGate(draft, gate, { status: "withdrawn", text: "The message no longer waits for this answer." });
    say(draft, undefined, `gate ${gate.id} withdrawn`);
  }
  for (const [address, [message]] of queuesOf(draft)) {
    if (draft.gates.has(message.held_by ?? "") || !(message.stopped || isForsaken(draft, message))) continue;
    const cause = message.stopped
      ? message.error
      : `No runner has taken it. ${remedyFor(draft.definitions.settings, message)}`;
    const summary = `"${message.title}" has not been sent. ${cause}\n\nLater messages for ${address} wait behind it. Approving tries again, and runs no job. Rejecting drops them all.`;
    message.held_by = openGate(draft, undefined, {
      reason: "message",
      title: `Cannot deliver to ${address}`,
      summary,
    }).id;
  }
}

export function canSend({ runner, definitions }: Draft, message: Message): boolean {
  return message.channel === "github" ? runner.shows : (runner.reaches?.(message, definitions.settings) ?? false);
}

function isForsaken(draft: Draft, message: Message): boolean {
  const patience = PATIENCE_MS[CHANNEL_FACTS[message.channel].isConversation ? "conversation" : "service"];
  return (
    !message.claim && isOlder(message.not_before ?? message.created, patience, draft.now) && !canSend(draft, message)
  );
}

function remedyFor(settings: Settings, { channel }: Message): string {
  if (CHANNEL_FACTS[channel].isConversation) return "Start the chat or the program that it is for.";
  const name = tokenEnvOf(settings, channel);
  if (!name) return "It takes a repository on GitHub, and a runner with a token for it.";
  return `Set ${name} where Forgeline runs. On GitHub that is a repository secret, which the workflows pass under \`env\`.`;
}

export function answerForMessages(draft: Draft, gate: Gate, { verdict, by, words }: GateAnswered): void {
  const goOn = verdict !== "reject";
  const outcome = goOn ? "sending again" : "the messages are dropped";
  const queue = [...queuesOf(draft).values()].find((queue) => queue.some(({ held_by }) => held_by === gate.id));
  for (const message of queue ?? []) {
    if (!goOn) draft.messages.delete(message.id);
    else Object.assign(message, { attempts: 0, not_before: draft.now, stopped: undefined, held_by: undefined });
  }
  closeGate(draft, gate, { status: goOn ? "approved" : "rejected", text: `Answered by ${by}: ${outcome}.`, by, words });
  say(draft, undefined, `${gate.id} answered by ${by}, ${outcome}`);
}
