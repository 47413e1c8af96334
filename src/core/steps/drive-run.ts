import { type Draft, gatesOf, nodeOf, say } from "../draft.ts";
import type { RunRequested, RunReset, StepTaken, WorkflowCopy } from "../facts.ts";
import { reportFile, resultFile, workflowFile } from "../layout.ts";
import { kindOf } from "../nodes/kinds.ts";
import { addReport, enter, recordResult, setStatus } from "../projects/move-project.ts";
import { beginProject, isSlugTaken } from "../projects/request-project.ts";
import { withNodeMap, workflowOf } from "../projects/workflow-of.ts";
import { hasEnded, newProgress, type Project, projectRequestedAs, type State, visitNumber } from "../records.ts";
import { slugOf, titleOf } from "../title.ts";

/** Every tick reads the trail, so a longer result gets a file of its own. */
const LONGEST_IN_TRAIL = 300;

/** A run of the workflow, to judge by its id, whose files cannot be read. It may be live. */
export function unreadableRun({ broken }: State, workflow: string): string | undefined {
  return broken.values().find((id) => /^(.+)-\d+$/.exec(id)?.[1] === slugOf(workflow));
}

/** A workflow has one live run at most, which is what lets its name stand for the run. */
function mayHaveLiveRun({ projects, before }: Draft, name: string): boolean {
  const isLive = (project: Project) => project.mode === "step" && project.workflow === name && !hasEnded(project);
  return projects.values().some(isLive) || unreadableRun(before, name) !== undefined;
}

export function requestRun(draft: Draft, { key, workflow: name, copy, goal, by }: RunRequested): void {
  const start = (copy?.workflow ?? draft.definitions.workflows.get(name))?.start;
  if (!start || projectRequestedAs(draft.projects, key) || mayHaveLiveRun(draft, name)) return;

  const idOf = (number: number) => `${slugOf(name)}-${number}`;
  // The lowest free number may be that of an archived run.
  let number = 1;
  for (const { id, mode } of draft.projects.values()) {
    const taken = Number(/\d{1,9}$/.exec(id)?.[0]);
    if (mode === "step" && id === idOf(taken)) number = Math.max(number, taken + 1);
  }
  while (draft.projects.has(idOf(number)) || isSlugTaken(draft.before, idOf(number))) number++;
  const project: Project = {
    id: idOf(number),
    title: titleOf(goal),
    workflow: name,
    mode: "step",
    phase: start,
    status: "active",
    started_by: by,
    goal,
    progress: { ...newProgress(), request: key },
  };
  keepCopy(draft, project, copy);
  beginProject(draft, project);
}

/** The caller's result lands only on the visit that it is for, and never while a gate is open. */
export function takeStep(draft: Draft, step: StepTaken): void {
  const project = draft.projects.get(step.project);
  if (project?.mode !== "step" || project.status !== "active" || gatesOf(draft, project).length > 0) return;
  const node = nodeOf(draft, project);
  const { progress } = project;
  const visit = progress.trail.at(-1);
  const stepping = node && kindOf(node).step;
  const route = node && stepping?.route(node, step);
  if (!node || !route || !visit || step.visit !== visitNumber(progress)) return;

  const { result } = step;
  const isLong = result.length > LONGEST_IN_TRAIL;
  progress.last_step = step.key;
  recordResult(project, step.by, (isLong ? titleOf(result, LONGEST_IN_TRAIL / 2) : result) || undefined);
  visit.branch = route.label;
  if (isLong) {
    visit.file = resultFile(step.visit, node.id);
    draft.files.set(reportFile(project.id, visit.file), { text: `${result}\n` });
  }
  const report = result ? stepping?.output(node) : undefined;
  if (report) {
    draft.files.set(reportFile(project.id, report), { text: `${result}\n` });
    addReport(project, report);
  }
  say(draft, project.id, `${node.id} done by ${step.by}`);
  route.follow(draft, project, report);
}

/** Back to the start. The trail stays, and visits are counted afresh. */
export function resetRun(draft: Draft, { key, project: id, visit, copy, by }: RunReset): void {
  const project = draft.projects.get(id);
  if (project?.mode !== "step" || project.status === "paused" || visitNumber(project.progress) !== visit) return;
  const start = (copy?.workflow ?? workflowOf(draft.definitions, project))?.start;
  if (!start || (hasEnded(project) && mayHaveLiveRun(draft, project.workflow))) return;
  const { progress } = project;
  keepCopy(draft, project, copy);
  say(draft, id, `reset by ${by}`);
  Object.assign(progress, { last_step: key, ended: undefined, extra_visits: [], reports: [], notes: [] });
  setStatus(project, "active");
  enter(draft, project, start);
  Object.assign(progress.trail.at(-1) ?? {}, { reset: true });
}

function keepCopy(draft: Draft, project: Project, copy: WorkflowCopy | undefined): void {
  if (!copy) return;
  project.copy = withNodeMap(copy.workflow);
  draft.files.set(workflowFile(project.id), { text: copy.text });
}
