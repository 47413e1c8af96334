import type { Draft } from "../draft.ts";
import type { Gate } from "../records.ts";
import { postNotice } from "./notices.ts";

interface Closing {
  status: Exclude<Gate["status"], "open">;
  /** What its issue or pull request is told. */
  text: string;
  by?: string;
  words?: string;
}

export function closeGate(draft: Draft, gate: Gate, { status, text, by, words }: Closing): void {
  Object.assign(gate, { status, answered_by: by, answer: words || undefined, ended: draft.now, acting: undefined });
  draft.gates.delete(gate.id);
  draft.finished.gates.push(gate);

  if (gate.issue) postNotice(draft, gate.issue, text, "closed");
  // A work branch's pull request stays open for the next round.
  if (gate.pull && gate.offer?.kind === "report") postNotice(draft, gate.pull, text, "closed");
  else if (gate.pull && status === "changes") postNotice(draft, gate.pull, text);
  if (gate.offer?.kind === "report") {
    draft.effects.push({ kind: "delete-branch", branch: gate.offer.branch, head: gate.offer.head });
  }
}
