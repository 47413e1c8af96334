import { ACT_STALE_MS, isOlder } from "../deadlines.ts";
import type { Draft } from "../draft.ts";
import type { Gate, Notice } from "../records.ts";

/** Asks for what GitHub does not show yet. The run that commits it goes first, so that two runs seldom both do. */
export function planShowing(draft: Draft): void {
  if (!draft.runner.shows) return;
  const isOurs = (record: Gate | Notice, isNew: boolean) => {
    if (isNew) record.acting = draft.now;
    return isNew || !record.acting || isOlder(record.acting, ACT_STALE_MS, draft.now);
  };
  for (const notice of draft.notices.values()) {
    const retry = draft.before.notices.has(notice.id);
    if (isOurs(notice, !retry)) draft.effects.push({ kind: "send-notice", notice: notice.id, retry });
  }
  for (const gate of draft.gates.values()) {
    if (draft.before.broken.has(gate.project ?? "")) continue;
    const earlier = draft.before.gates.get(gate.id);
    const number = gate.pull ?? gate.issue;
    if (!number) {
      if (isOurs(gate, !earlier)) draft.effects.push({ kind: "show-gate", gate: gate.id, retry: !!earlier });
    } else if (gate.acting && isOurs(gate, earlier?.url !== gate.url)) {
      const thread = { kind: gate.pull ? "pull" : "issue", number, url: gate.url ?? "" } as const;
      draft.effects.push({ kind: "flag-gate", gate: gate.id, thread });
    }
  }
}
