import { type Draft, gateMarked, say } from "../draft.ts";
import type { Fact, ThreadSeen } from "../facts.ts";
import { closeGate } from "./close-gate.ts";
import { isOwed, postNotice } from "./notices.ts";

/** Ties an issue or pull request to its gate. One that no open gate wants is closed. */
export function recordThread(draft: Draft, { marker, thread, isFlagged }: ThreadSeen): void {
  const gate = gateMarked(draft, marker);
  if (gate?.[thread.kind] === thread.number) {
    if (!isFlagged || !gate.acting) return;
    gate.acting = undefined;
    say(draft, gate.project, `thread ${thread.number} assigned`);
    return;
  }
  if (!gate || gate.pull || gate[thread.kind]) {
    if (isWanted(draft, thread.number) || isOwed(draft, thread.number, "closed")) return;
    const text = gate ? `This is a duplicate of #${gate.pull ?? gate.issue}.` : "This gate is no longer open.";
    postNotice(draft, thread.number, text, "closed");
    say(draft, gate?.project, `found stray thread ${thread.number}`);
    return;
  }

  if (gate.issue) postNotice(draft, gate.issue, `The review goes on in #${thread.number}.`, "closed");
  const acting = isFlagged ? undefined : draft.now;
  Object.assign(gate, { issue: undefined, [thread.kind]: thread.number, url: thread.url, acting });
  say(draft, gate.project, `gate shown as ${thread.kind === "pull" ? "pull request" : "issue"} ${thread.number}`);

  const progress = draft.projects.get(gate.project ?? "")?.progress;
  if (!progress) return;
  if (!progress.threads.includes(thread.number)) progress.threads.push(thread.number);
  if (thread.kind === "pull" && gate.offer?.kind === "work" && gate.node) {
    const taken =
      progress.pull?.number === thread.number ? progress.pull : { last_comment: 0, last_review: 0, ci_rounds: 0 };
    progress.pull = { ...taken, number: thread.number, url: thread.url, node: gate.node };
  }
}

export function loseThread(draft: Draft, number: number): void {
  for (const gate of draft.gates.values()) {
    if (gate.issue !== number && gate.pull !== number) continue;
    const wasPull = gate.pull === number;
    Object.assign(gate, { issue: undefined, pull: undefined, url: undefined });
    // Its branch may be gone too, so the work is offered afresh.
    if (wasPull) closeGate(draft, gate, { status: "withdrawn", text: "Its pull request is gone." });
    say(draft, gate.project, `thread ${number} is gone`);
  }
  for (const { progress } of draft.projects.values()) if (progress.pull?.number === number) progress.pull = undefined;
}

export function reopenThread(draft: Draft, number: number): void {
  if (!isWanted(draft, number) || isOwed(draft, number, "open") || isOwed(draft, number, "closed")) return;
  postNotice(draft, number, "Reopened, as the gate still needs an answer from someone with write access.", "open");
  say(draft, undefined, `thread ${number} was closed unanswered`);
}

export function giveHint(draft: Draft, hint: Extract<Fact, { kind: "hint-needed" }>): void {
  const gate = gateMarked(draft, hint.marker);
  if (!gate || gate.hinted.includes(hint.comment)) return;
  gate.hinted.push(hint.comment);
  postNotice(draft, hint.thread, hint.text);
  say(draft, gate.project, "a comment needs a hint");
}

function isWanted(draft: Draft, number: number): boolean {
  return (
    draft.gates.values().some((gate) => gate.issue === number || gate.pull === number) ||
    draft.projects.values().some(({ progress }) => progress.pull?.number === number)
  );
}
