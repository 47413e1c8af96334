import type { ProjectEvent } from "../definitions.ts";
import type { Draft } from "../draft.ts";
import { type Project, visitNumber } from "../records.ts";

/** One thing that happened to a project. A failure also blocks, so it goes by two names, the nearer one first. */
export interface Happening {
  key: string;
  project: Project;
  events: ProjectEvent[];
  detail: string;
}

/** What this plan does to projects. It is acted on in the same commit, which is why that happens exactly once. */
export function findEvents(draft: Draft): Happening[] {
  const found: Happening[] = [];
  for (const gate of draft.gates.values()) {
    const project = draft.projects.get(gate.project ?? "");
    if (!project || gate.reason === "approval" || gate.reason === "chain" || draft.before.gates.has(gate.id)) continue;
    const last = draft.finished.jobs.findLast((job) => job.project === project.id && job.visit !== undefined);
    const isFailure = gate.reason !== "project-budget" && (last?.status === "failed" || Boolean(last?.exit_code));
    const events: ProjectEvent[] = isFailure ? ["failed", "blocked"] : ["blocked"];
    found.push({ key: gate.marker, project, events, detail: `${gate.title}\n\n${gate.summary}` });
  }
  for (const project of draft.projects.values()) {
    const { ended, trail } = project.progress;
    if (!ended || ended === draft.before.projects.get(project.id)?.progress.ended) continue;
    found.push({
      key: `${project.id} ${visitNumber(project.progress)} ${ended}`,
      project,
      events: [project.status === "done" ? "finished" : "cancelled"],
      detail: trail.findLast(({ result }) => result)?.result ?? "",
    });
  }
  return found;
}
