import type { Bot, Definitions } from "../definitions.ts";
import { digest } from "../digest.ts";
import { type Draft, nextId } from "../draft.ts";
import { queueJob } from "../jobs/queue-job.ts";
import { isOnHold, voidJob } from "../jobs/void-job.ts";
import { INBOX } from "../layout.ts";
import { PROJECT_RUNNER } from "../projects/repair-project.ts";
import { isLive, type Job, type Todo, todoKey } from "../records.ts";
import { blockRejectedTodos, putTodo } from "./change-todos.ts";
import { readyTodos, TASK_RUNNER } from "./todo-graph.ts";

const ROUTING_BATCH = 50;

/** Task Runner's rules. A ready todo goes to the bot that it names, and its model routes the rest, a batch a job. */
export function dispatchTodos(draft: Draft): void {
  blockRejectedTodos(draft);
  const { bots, settings } = draft.definitions;
  const ready = readyTodos(draft, draft.todos.values()).filter((todo) => standsAlone(draft, todo));
  const jobs = [...draft.jobs.values()];

  // Few are queued at a time, so that a pressing todo that comes later does not wait behind all the others.
  const room = settings.limits.parallelJobs - jobs.filter((job) => takesRoom(draft, job)).length;
  for (const todo of ready.filter(({ bot }) => bot && bots.has(bot)).slice(0, Math.max(0, room)))
    startTodo(draft, todo);

  const unrouted = ready
    .filter(({ bot }) => !bot)
    .slice(0, ROUTING_BATCH)
    .map(todoKey);
  const routing = jobs.find((job) => job.cause === "route" && isLive(job));
  if (routing?.status === "queued" && !routing.transcript) {
    routing.todos = unrouted;
    if (unrouted.length === 0) voidJob(draft, routing, "No todo is left to route.");
  }
  if (!routing && unrouted.length > 0 && bots.has(TASK_RUNNER)) startRouting(draft, unrouted);
}

export function startRouting(draft: Draft, todos: string[], not_before?: string): void {
  const attempt = 1 + Math.max(...todos.map((key) => draft.todos.get(key)?.attempts ?? 0));
  queueJob(draft, {
    id: nextId(draft, undefined, "route"),
    bot: TASK_RUNNER,
    cause: "route",
    todos,
    attempt,
    not_before,
  });
}

/** The bots that Task Runner may choose from. */
export function doersOf({ bots, settings }: Definitions): Bot[] {
  return [...bots.values()].filter(({ id }) => ![settings.leader, TASK_RUNNER, PROJECT_RUNNER].includes(id));
}

/** A job that cannot start until a person acts must not keep the other todos waiting. */
function takesRoom(draft: Draft, job: Job): boolean {
  if (job.cause !== "todo" || job.status !== "queued") return job.cause === "todo" && job.status === "running";
  const isHeld = isOnHold(draft, job) || draft.before.broken.has(job.project ?? "");
  return (
    !isHeld && draft.definitions.bots.has(job.bot ?? "") && draft.projects.get(job.project ?? "")?.status !== "paused"
  );
}

export function startTodo(draft: Draft, todo: Todo, not_before?: string): void {
  const job = queueJob(draft, {
    id: `${todo.id}-${digest(todoKey(todo), todo.job, draft.now).slice(0, 6)}`,
    bot: todo.bot,
    cause: "todo",
    project: todo.project === INBOX ? undefined : todo.project,
    todos: [todoKey(todo)],
    attempt: todo.attempts + 1,
    depth: todo.depth,
    work: todo.branch,
    not_before,
  });
  putTodo(draft, todo, { status: "doing", job: job.id });
}

/** A live project whose workflow works through its todos keeps them for that node, behind its gates. */
function standsAlone(draft: Draft, todo: Todo): boolean {
  if (todo.project === INBOX) return true;
  const project = draft.projects.get(todo.project);
  if (!project || todo.step || project.status === "cancelled" || project.status === "paused") return false;
  const nodes = draft.definitions.workflows.get(project.workflow)?.nodes.values() ?? [];
  return project.status === "done" || ![...nodes].some((node) => node.kind === "task" && node.todos);
}
