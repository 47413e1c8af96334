import type { Draft } from "../draft.ts";
import type { Gate, Message, State } from "../records.ts";
import { CHANNELS } from "../target.ts";
import { addressOf } from "./address.ts";
import { postMessage } from "./post-message.ts";

const MOST_QUOTED = 1500;

/** Tells the channels that asked for it of each gate that this plan opens. */
export function announceGates(draft: Draft): void {
  const { settings } = draft.definitions;
  for (const channel of CHANNELS.filter((name) => settings.channels[name]?.gates)) {
    const isAboutIt = ({ id }: Gate) =>
      [...draft.messages.values()].some(
        (message) => message.held_by === id && addressOf(settings, message) === addressOf(settings, { channel }),
      );
    for (const gate of draft.gates.values()) {
      if (draft.before.gates.has(gate.id) || isAboutIt(gate)) continue;
      const project = draft.projects.get(gate.project ?? "");
      const title = `Needs you: ${gate.title}${project ? ` (${project.title})` : ""}`;
      const text = gate.summary.length > MOST_QUOTED ? `${gate.summary.slice(0, MOST_QUOTED)}…` : gate.summary;
      postMessage(draft, { channel }, { subject: gate.marker, title, text }).gate = gate.id;
    }
  }
}

/** What is sent below the title. A gate's link is known only after its message is posted. */
export function bodyOf(message: Message, { gates }: Pick<State, "gates">): string {
  const gate = gates.get(message.gate ?? "");
  const where = gate && (gate.url ? `Answer at ${gate.url}` : `Run "forgeline status" to see the gate ${gate.id}.`);
  return [message.text.trimEnd(), where].filter(Boolean).join("\n\n");
}
