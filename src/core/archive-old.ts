import { ARCHIVE_AFTER_MS, DAY, isOlder, REQUEST_WINDOW_MS } from "./deadlines.ts";
import { copyFile, type Draft, jobsOf, say } from "./draft.ts";
import { archiveFile, INBOX, reportFile, TRANSCRIPTS_FOLDER, todoFile } from "./layout.ts";
import { hasEnded, type Todo, todoKey } from "./records.ts";
import { putTodo } from "./todos/change-todos.ts";
import { todoFinder } from "./todos/todo-graph.ts";

const TRANSCRIPT_KEPT_MS = 7 * DAY;
/** Every tick reads the finished projects that are not yet archived. */
const FINISHED_KEPT = 50;
/**
 * Archiving frees a project's id, and a namesake that ended on the same day would replace its files in the archive. Until
 * this has passed, a sweep may also meet its `/forge` again, and a follow-up to a job may look for its delivery.
 */
const FINISHED_KEPT_MS = Math.max(REQUEST_WINDOW_MS, TRANSCRIPT_KEPT_MS);

/** So that a folder of finished todos that is brought in makes no one commit slow. */
const MOST_DATED = 50;

/** Moves what finished long ago to where ticks do not read. */
export function archiveOld(draft: Draft): void {
  archiveProjects(draft);
  archiveTodos(draft);
  // A person's command should not rewrite the files that they may still be editing.
  if (draft.finished.jobs.length > 0) dateTodos(draft);
  const inUse = new Set(draft.jobs.values().map((job) => job.transcript));
  for (const path of draft.before.files.keys()) {
    if (!path.startsWith(TRANSCRIPTS_FOLDER) || inUse.has(path)) continue;
    if (isOlder(path.split("/").at(-2) ?? "", TRANSCRIPT_KEPT_MS, draft.now)) draft.files.set(path, null);
  }
}

/** An edit that finishes a todo leaves it with no `ended` to count from, and one that reopens it with a wrong one. */
function dateTodos(draft: Draft): void {
  const isWrong = ({ project, status, ended }: Todo) => project === INBOX && (status === "done") === !ended;
  for (const todo of draft.todos.values().filter(isWrong).take(MOST_DATED))
    putTodo(draft, todo, { ended: todo.ended ? undefined : draft.now });
}

function archiveTodos(draft: Draft): void {
  const todos = [...draft.todos.values()];
  const awaited = new Set(todos.flatMap((todo) => (todo.status === "done" ? [] : todo.after)));
  for (const todo of todos) {
    const { project, status, ended, id, delivery = "", report } = todo;
    if (project !== INBOX || status !== "done" || !ended || !isOlder(ended, ARCHIVE_AFTER_MS, draft.now)) continue;
    const isDelivering = (draft.projects.get(delivery)?.status ?? "done") !== "done";
    if (isDelivering || awaited.has(id) || awaited.has(todoKey(todo)) || todo !== draft.before.todos.get(todoKey(todo)))
      continue;
    const moves = [[todoFile(todoKey(todo)), `${id}.md`]];
    if (report?.startsWith("reports/")) moves.push([reportFile(INBOX, report), report]);
    for (const [from = "", to = ""] of moves)
      if (copyFile(draft, from, archiveFile(ended, "todos", to))) draft.files.set(from, null);
    draft.todos.delete(todoKey(todo));
  }
}

function archiveProjects(draft: Draft): void {
  const endings = new Map<string, string>();
  const newestFirst = [...draft.projects.values()]
    .flatMap((project) =>
      project.progress.ended && hasEnded(project) ? { project, ended: project.progress.ended } : [],
    )
    .sort((a, b) => Date.parse(b.ended) - Date.parse(a.ended));
  const named = newestFirst.length > FINISHED_KEPT ? namedProjects(draft) : undefined;
  for (const [newer, { project, ended }] of newestFirst.entries()) {
    // A pull request that has not been closed yet may still be merged.
    const isSpare = newer >= FINISHED_KEPT && !named?.has(project.id) && !project.progress.pull;
    if (!isOlder(ended, isSpare ? FINISHED_KEPT_MS : ARCHIVE_AFTER_MS, draft.now)) continue;
    const isQuiet = !draft.story.some((line) => line.subject === project.id) && jobsOf(draft, project).length === 0;
    if (isQuiet) endings.set(project.id, ended);
  }
  // A finished project's folder may still hold work that is wanted.
  const find = todoFinder(draft.todos);
  for (const todo of endings.size > 0 ? draft.todos.values() : []) {
    const isWanted = todo.status !== "done" && !todo.step && draft.projects.get(todo.project)?.status !== "cancelled";
    if (isWanted || todo !== draft.before.todos.get(todoKey(todo))) endings.delete(todo.project);
    if (isWanted)
      for (const { project } of todo.after.flatMap((name) => find(name, todo.project))) endings.delete(project);
  }
  if (endings.size === 0) return;

  for (const [path, blob] of draft.before.files) {
    const ended = endings.get(path.slice(0, path.indexOf("/")));
    if (!ended) continue;
    draft.files.set(path, null);
    draft.files.set(archiveFile(ended, "projects", path), { blob });
  }
  for (const id of endings.keys()) draft.projects.delete(id);
  say(draft, undefined, `archived ${endings.size} finished ${endings.size === 1 ? "project" : "projects"}`);
}

/** The projects that live records name by id, and that they would mistake a later namesake for. */
function namedProjects({ todos, jobs, schedules }: Draft): Set<string | undefined> {
  return new Set([
    ...todos.values().map(({ delivery }) => delivery),
    ...jobs.values().flatMap(({ project, delivery }) => [project, delivery]),
    ...schedules.values().map(({ project }) => project),
  ]);
}
