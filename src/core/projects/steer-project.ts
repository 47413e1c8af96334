import { type Draft, gatesOf, nodeOf, say } from "../draft.ts";
import { closeGate } from "../gates/close-gate.ts";
import { blockProject, unblockProject } from "../gates/open-gate.ts";
import { hasEnded, type Project } from "../records.ts";
import { endProject, enter, leave, setStatus } from "./move-project.ts";
import { workflowOf } from "./workflow-of.ts";

/** Follows what a person wrote in `project.md`: a new project, another phase or another status. */
export function steerProject(draft: Draft, project: Project, pusher: string | undefined): void {
  const { progress } = project;
  if (progress.trail.length === 0) {
    startProject(draft, project, pusher);
    return;
  }
  const moved = project.phase !== progress.phase;
  if (!moved && project.status === progress.status) return;

  if (moved && progress.ended && project.status === progress.status && nodeOf(draft, project))
    project.status = "active";

  const gate = gatesOf(draft, project)[0];
  const override = gate ? ` (an override of gate ${gate.id})` : "";
  if (project.status === "done" || project.status === "cancelled") {
    progress.phase = project.phase;
    endProject(draft, project, project.status, `set to ${project.status} by hand${override}`);
    return;
  }

  const was = progress.status;
  if (moved || progress.ended) {
    progress.ended = undefined;
    say(draft, project.id, moved ? `moved from ${progress.phase} to ${project.phase} by hand${override}` : "reopened");
    enter(draft, project, project.phase);
  } else {
    const stands = gate?.reason === "approval" && project.status === "active";
    say(draft, project.id, `set to ${project.status} by hand${stands ? ", which does not answer its gate" : ""}`);
    if (gate && was === "blocked" && project.status === "active") {
      closeGate(draft, gate, { status: "withdrawn", text: "The project was set to active by hand." });
      unblockProject(draft, project, gate);
    }
  }
  if (project.status === "blocked" && was !== "blocked") {
    leave(draft, project, "The project was set to blocked by hand.");
    blockByHand(draft, project);
  }
  setStatus(project, project.status);
}

function startProject(draft: Draft, project: Project, pusher: string | undefined): void {
  // Someone's record of work that is already over needs nothing from us.
  if (hasEnded(project)) return;
  const start = workflowOf(draft.definitions, project)?.start;
  project.started_by ??= pusher;
  say(draft, project.id, project.phase === start ? "started" : `started at ${project.phase} (an override)`);
  setStatus(project, project.status);
  enter(draft, project, project.phase);
  if (project.status === "blocked") blockByHand(draft, project);
}

function blockByHand(draft: Draft, project: Project): void {
  blockProject(draft, project, { title: "Marked as blocked", summary: "Its `project.md` says `status: blocked`." });
}
