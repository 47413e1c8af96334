import { digest } from "../digest.ts";
import { type Draft, SQUAD, say } from "../draft.ts";
import type { ProjectRequested } from "../facts.ts";
import { refuseRequest, remember, wasRequested } from "../jobs/request-job.ts";
import { ENGINE_FOLDER, INBOX } from "../layout.ts";
import { newProgress, type Project, projectOnThread, projectRequestedAs, type State } from "../records.ts";
import { slugOf, titleOf } from "../title.ts";
import { enter, setStatus } from "./move-project.ts";

/** `control.md` remembers the request too, since a project whose file is broken or gone cannot say what it came from. */
export function takeProjectRequest(draft: Draft, request: ProjectRequested): void {
  if (!wasRequested(draft.control, request.key) && requestProject(draft, request)) remember(draft, request.key);
}

export function requestProject(draft: Draft, request: ProjectRequested): Project | undefined {
  const workflow = draft.definitions.workflows.get(request.workflow);
  if (!workflow || projectRequestedAs(draft.projects, request.key)) return undefined;

  const { key, thread } = request;
  const there = thread && projectOnThread(draft.projects, thread);
  if (there) {
    const text = `This issue already has the project \`${there.id}\`. Open another issue for another project.`;
    refuseRequest(draft, { kind: "request-refused", key, thread, text });
    return undefined;
  }

  const title = titleOf(request.goal);
  const wanted = request.slug ?? slugOf(title);
  const isFree = !draft.projects.has(wanted) && !isSlugTaken(draft.before, wanted);
  const project: Project = {
    id: isFree ? wanted : `${wanted}-${digest(request.key).slice(0, 6)}`,
    title,
    workflow: workflow.id,
    phase: workflow.start,
    status: "active",
    started_by: request.by,
    goal: request.goal.trim(),
    progress: { ...newProgress(), request: request.key },
  };
  beginProject(draft, project);
  if (request.thread) {
    project.progress.home = { thread: request.thread };
    project.progress.threads.push(request.thread);
    // A `/cancel` from before the project began is not about it.
    project.progress.last_command = request.comment ?? 0;
  }
  return project;
}

export function beginProject(draft: Draft, project: Project): void {
  draft.projects.set(project.id, project);
  say(draft, project.id, project.started_by ? `started by ${project.started_by}` : "started");
  setStatus(project, "active");
  enter(draft, project, project.phase);
}

/** Any folder counts, since the state folder may also hold source code. Some file systems ignore case. */
export function isSlugTaken(state: State, slug: string): boolean {
  const name = slug.toLowerCase();
  if ([INBOX, ENGINE_FOLDER, SQUAD, "all"].includes(name)) return true;
  return state.files.keys().some((path) => `${path}/`.toLowerCase().startsWith(`${name}/`));
}
