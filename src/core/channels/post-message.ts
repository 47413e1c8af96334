import { digest } from "../digest.ts";
import { type Draft, say } from "../draft.ts";
import type { Message } from "../records.ts";
import type { Target } from "../target.ts";
import { titleOf } from "../title.ts";

const MOST_CHARACTERS = 28_000;

interface Posting {
  /** A stable key, such as a job's id. Posting it twice to one target makes one message. */
  subject: string;
  /** On GitHub, messages with no issue number share an issue when they share a title. */
  title: string;
  text: string;
}

/** Puts a message in the outbox, from which a runner that can reach its channel sends it. */
export function postMessage(draft: Draft, { channel, to }: Target, { subject, title, text }: Posting): Message {
  const id = `${channel}-${digest(subject, to).slice(0, 12)}`;
  const posted = draft.messages.get(id);
  if (posted) return posted;
  const over = text.length - MOST_CHARACTERS;
  const kept = `${text.slice(0, MOST_CHARACTERS).toWellFormed()}${over > 0 ? `\n\n[${over} characters cut]` : ""}`;
  const message = { id, channel, to, title: titleOf(title, 200), created: draft.now, attempts: 0, text: kept };
  draft.messages.set(id, message);
  say(draft, undefined, `message for ${channel} queued`);
  return message;
}
