import { type Draft, jobsOf } from "../draft.ts";
import { blockProject } from "../gates/open-gate.ts";
import { queuePhase } from "../jobs/queue-job.ts";
import { isLive, type Project, type Visit } from "../records.ts";
import { exitsOf } from "./node-exits.ts";

export const PROJECT_RUNNER = "project-runner";

/** The project's node was taken out of its workflow, which no rule covers. Project Runner gets one try. */
export function repairProject(draft: Draft, project: Project): void {
  const visit = project.progress.trail.at(-1);
  if (!visit || jobsOf(draft, project).some(isLive)) return;
  const choices = safeNodes(draft, project);
  if (!visit.repaired && choices.length > 0 && draft.definitions.bots.has(PROJECT_RUNNER)) {
    visit.repaired = true;
    queuePhase(draft, project, { bot: PROJECT_RUNNER, cause: "repair", choices });
    return;
  }
  const summary = `The workflow "${project.workflow}" no longer has the node ${project.phase}. Set \`phase\` in the project's project.md to where it should go on, such as ${choices.at(-1)}.`;
  blockProject(draft, project, { title: `No node ${project.phase}`, summary });
}

/** The nodes that can be reached from the start with no gate in between that a person has not approved. */
export function safeNodes({ definitions }: Draft, { workflow: id, progress }: Project): string[] {
  const workflow = definitions.workflows.get(id);
  const reached = new Set(workflow ? [workflow.start] : []);
  for (const name of reached) {
    const node = workflow?.nodes.get(name);
    const isOpen = node?.kind !== "gate" || standsApproved(progress.trail, name);
    if (!node || !isOpen) continue;
    // A gate's detours follow from a person's "no", which nobody has given.
    for (const { to, detour } of exitsOf(node)) if (!(detour && node.kind === "gate")) reached.add(to);
  }
  return [...reached];
}

/** An approval lapses once the project has gone back to work that came before the gate. */
function standsApproved(trail: Visit[], gate: string): boolean {
  const nodes = trail.map(({ node }) => node);
  const [earlier, last] = [nodes.slice(0, nodes.indexOf(gate)), nodes.lastIndexOf(gate)];
  return trail[last]?.approved === true && !nodes.slice(last).some((node) => earlier.includes(node));
}
