import type { Gate } from "../../core/records.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Forge } from "../forge.ts";
import { LABEL } from "../text/marker.ts";

/** Labels and assigns a gate's thread. The gate works without either, so what fails is only a warning. */
export async function flagGate(
  forge: Forge,
  gate: Gate,
  snapshot: Snapshot,
  warn: (text: string) => void,
): Promise<void> {
  const number = gate.pull ?? gate.issue;
  if (!number) return;
  const failed = (error: Error) => warn(`#${number} is open, but: ${error.message}`);
  if (gate.pull) await forge.label(number, LABEL).catch(failed);
  const assignees = assigneesOf(gate, snapshot);
  if (assignees.length > 0) await forge.assign(number, assignees).catch(failed);
}

/** Whoever started the work that waits, if their answer is enough, and otherwise the approvers. */
function assigneesOf(gate: Gate, { state, definitions }: Snapshot): string[] {
  const { approvers } = definitions.settings;
  const waiting = [...state.projects.values()].filter(({ id, status }) =>
    gate.project === undefined ? status === "active" : id === gate.project,
  );
  const names =
    (gate.job ?? gate.spawn) && !gate.project
      ? [(gate.spawn ?? state.jobs.get(gate.job ?? ""))?.by]
      : waiting.map(({ started_by }) => started_by);
  const starters = [...new Set(names.flatMap((name) => /^@([\w-]+)$/.exec(name ?? "")?.[1] ?? []))];
  if (approvers.length === 0) return starters;
  const allowed = starters.filter((login) => approvers.includes(login.toLowerCase()));
  return allowed.length > 0 && gate.approvals === 1 ? allowed : approvers;
}
