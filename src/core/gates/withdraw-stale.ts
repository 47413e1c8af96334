import { type Draft, nodeOf, say } from "../draft.ts";
import { approvalDigest } from "../projects/reach-gate.ts";
import { type Gate, visitNumber } from "../records.ts";
import { closeGate } from "./close-gate.ts";

/** Withdraws each gate whose question no longer stands, so that no answer counts for what it did not see. */
export function withdrawStaleGates(draft: Draft): void {
  for (const gate of draft.gates.values()) {
    const text = whyStale(draft, gate);
    if (!text) continue;
    closeGate(draft, gate, { status: "withdrawn", text });
    say(draft, gate.project, `gate ${gate.id} withdrawn`);
  }
}

function whyStale(draft: Draft, gate: Gate): string | undefined {
  if (gate.reason === "day-budget" && gate.created.slice(0, 10) < draft.now.slice(0, 10)) {
    return "A new day has begun, and work goes on.";
  }
  if (gate.job && draft.jobs.get(gate.job)?.waits_for !== "person") return "The job no longer waits for this answer.";
  const isStuck = (key: string) => draft.todos.get(key)?.status === "blocked" || draft.before.broken.has(key);
  if (gate.reason === "todo" && !gate.todos.some(isStuck)) return "The todo is no longer blocked.";
  if (gate.project === undefined || draft.before.broken.has(gate.project)) return undefined;
  const project = draft.projects.get(gate.project);
  if (!project) return "The project was deleted.";
  if (gate.visit !== visitNumber(project.progress)) return "The project has moved on.";
  if (gate.reason !== "approval") return undefined;
  const node = nodeOf(draft, project);
  if (node?.kind === "gate" && gate.digest === approvalDigest(draft, project, node)) return undefined;
  return "What this gate shows has changed, so an answer here no longer counts. A new gate takes its place.";
}
