import { counted } from "../counted.ts";
import { blobAt, type Draft, jobsOf, say, textAt } from "../draft.ts";
import { blockProject } from "../gates/open-gate.ts";
import { queuePhase } from "../jobs/queue-job.ts";
import { reportFile, todoFile } from "../layout.ts";
import type { TaskNode } from "../nodes/graph/task.ts";
import { enter } from "../projects/move-project.ts";
import { isLive, type Project, type Todo, todoKey, visitNumber } from "../records.ts";
import { reportRefusal } from "../report-limit.ts";
import { newTodo, putTodo } from "./change-todos.ts";
import { readSteps } from "./read-steps.ts";
import { readyTodos, todosOf } from "./todo-graph.ts";

/**
 * Runs a project's todos, each as soon as it is ready. The node's own job is left to do where the todos are not the
 * whole of it: when there are none, when the work has come back, or when the node wants a report or a branch.
 */
export function workThroughTodos(draft: Draft, project: Project, node: TaskNode): "handled" | "own-job" {
  const jobs = jobsOf(draft, project).filter(isLive);
  if (jobs.some(({ cause }) => cause === "phase")) return "handled";
  if (node.todos?.from && jobs.length === 0 && !makeTodos(draft, project, node.todos.from)) return "handled";

  const left = todosOf(draft.todos, project.id).filter(({ status }) => status !== "done");
  const ready = readyTodos(draft, left).filter(({ bot }) => !bot || draft.definitions.bots.has(bot));
  for (const todo of ready) startStep(draft, project, todo, { bot: todo.bot ?? project.bot ?? node.bot });
  const isUnreadable = [...draft.before.broken].some((key) => key.startsWith(`${project.id}/`));
  if (ready.length > 0 || jobs.length > 0 || isUnreadable) return "handled";

  // A person's own todo holds up only what comes after it.
  const stuck = left.filter((todo) => !todo.for);
  if (stuck.length > 0) {
    const list = left
      .slice(0, 20)
      .map(
        (todo) =>
          `- \`${todo.id}\` (${todo.for ? "for a person" : todo.status}${todo.after.length > 0 ? `, after ${todo.after.join(", ")}` : ""}): ${todo.title}`,
      );
    const summary = `No todo can start. Finish, fix or delete those that hold the rest up, then approve.\n\n${list.join("\n")}`;
    blockProject(draft, project, { title: `Todos are stuck at ${node.id}`, summary });
    return "handled";
  }

  const { trail, planned } = project.progress;
  const wereAll =
    trail.at(-1)?.result !== undefined && (!node.todos?.from || planned?.visit === visitNumber(project.progress));
  if (!wereAll || node.output || node.branches.length > 0) return "own-job";
  enter(draft, project, node.next);
  return "handled";
}

export function startStep(
  draft: Draft,
  project: Project,
  todo: Todo,
  details: { bot?: string; not_before?: string },
): void {
  const job = queuePhase(draft, project, {
    cause: "step",
    todos: [todoKey(todo)],
    attempt: todo.attempts + 1,
    depth: todo.depth,
    ...details,
  });
  putTodo(draft, todo, { status: "doing", job: job.id });
}

/** Makes todos of the report's steps, once for each version of it. False means that the node cannot go on yet. */
function makeTodos(draft: Draft, project: Project, report: string): boolean {
  const { progress } = project;
  const path = reportFile(project.id, report);
  const blob = blobAt(draft, path);
  const isFirst = !progress.planned || progress.planned.visit < visitNumber(progress);
  if (
    !blob ||
    progress.planned?.blob === blob ||
    (!isFirst && todosOf(draft.todos, project.id).some(({ step }) => step))
  )
    return true;
  const text = textAt(draft, path);
  if (text === undefined) return false;
  const problem = reportRefusal(report, Buffer.byteLength(text));
  const read = problem ? { kind: "wrong" as const, problem } : readSteps(text);
  if (read.kind === "wrong") {
    blockProject(draft, project, {
      title: `The steps in ${report} cannot be run`,
      summary: `${read.problem} Fix ${report}, then approve.`,
    });
    return false;
  }

  const earlier = todosOf(draft.todos, project.id).filter(({ step }) => step);
  for (const todo of earlier.filter(({ status }) => status !== "done")) {
    draft.todos.delete(todoKey(todo));
    draft.files.set(todoFile(todoKey(todo)), null);
  }
  const idOf = (step: number) => `${project.id}-${earlier.length > 0 ? `${visitNumber(progress)}-` : ""}step-${step}`;
  for (const { number, title, after, body } of read.steps) {
    putTodo(
      draft,
      newTodo({ id: idOf(number), project: project.id, title, after: after.map(idOf), step: number, body }),
    );
  }
  progress.planned = { blob, visit: visitNumber(progress) };
  if (read.steps.length > 0) say(draft, project.id, `${counted(read.steps.length, "todo")} made from ${report}`);
  return true;
}
