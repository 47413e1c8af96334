import { workflowOf } from "../../core/projects/workflow-of.ts";
import { hasEnded, lastMoved, type Project } from "../../core/records.ts";
import type { Snapshot } from "../../store/snapshot.ts";

/** The step-mode runs, the one that moved last first. `name` is a workflow's or a run's. */
export function runsOf({ state, definitions }: Snapshot, name?: string): Project[] {
  const runs = [...state.projects.values()]
    .filter(({ mode }) => mode === "step")
    .sort((a, b) => (lastMoved(a) < lastMoved(b) ? 1 : -1));
  if (name === undefined) return runs;
  const keys = [
    (run: Project) => run.workflow,
    (run: Project) => workflowOf(definitions, run)?.name,
    (run: Project) => run.id,
  ];
  return keys.map((keyOf) => runs.filter((run) => keyOf(run) === name)).find((found) => found.length > 0) ?? [];
}

export function liveRuns(snapshot: Snapshot, name?: string): Project[] {
  return runsOf(snapshot, name).filter((run) => !hasEnded(run));
}
