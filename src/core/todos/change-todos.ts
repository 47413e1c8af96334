import { blobAt, type Draft, say } from "../draft.ts";
import type { TodoChange, TodoFields } from "../facts.ts";
import { dropUnwantedJobs } from "../jobs/void-job.ts";
import { INBOX, todoFile } from "../layout.ts";
import { isLive, type Todo, todoKey } from "../records.ts";

export function putTodo(draft: Draft, todo: Todo, change: Partial<Todo> = {}): Todo {
  const changed = { ...todo, ...change };
  draft.todos.set(todoKey(changed), changed);
  return changed;
}

export function newTodo({
  id,
  project,
  title,
  ...rest
}: Pick<Todo, "id" | "project" | "title" | "body"> & Partial<Todo>): Todo {
  return { id, project, title, status: "open", ...rest, after: rest.after ?? [], depth: rest.depth ?? 0, attempts: 0 };
}

/** Why a bot may not change this todo. A plan's steps are what a person approved, and only their own jobs end them. */
export function whyOffLimits(todo: Todo): string | undefined {
  if (todo.step) return `${todo.id} is a step of an approved plan, which only its own job can finish.`;
  if (todo.for) return `${todo.id} is a person's todo.`;
  if (todo.status === "doing") return `${todo.id} is being worked on. A job ends its own todo with finish.`;
  return todo.status === "blocked" ? `${todo.id} is blocked, and waits for a person.` : undefined;
}

export function changeTodos(
  draft: Draft,
  changes: TodoChange[],
  { by, depth, isBot }: { by: string; depth: number; isBot?: boolean },
): void {
  for (const change of changes) {
    if (change.kind === "create") {
      const project = draft.projects.has(change.todo.project) ? change.todo.project : INBOX;
      const todo = newTodo({ ...change.todo, project, depth });
      if (draft.todos.has(todoKey(todo)) || blobAt(draft, todoFile(todoKey(todo)))) continue;
      say(draft, `todo ${putTodo(draft, todo).id}`, `added by ${by}`);
      continue;
    }
    const todo = draft.todos.get(change.key);
    if (!todo) continue;
    if ((isBot && whyOffLimits(todo)) || isOvertaken(todo, change)) {
      if (isBot) say(draft, `todo ${todo.id}`, `changed meanwhile, so the change by ${by} is left out`);
      continue;
    }
    const changed = withFields(todo, change.fields);
    if (JSON.stringify(changed) === JSON.stringify(todo)) continue;
    const { status, bot, for: person } = changed;
    const isMoved = status !== todo.status;
    const fresh = { job: undefined, attempts: 0, ended: status === "done" ? draft.now : undefined };
    putTodo(draft, changed, isMoved ? fresh : {});
    const doer = person ? "a person" : bot;
    const how =
      bot !== todo.bot || person !== todo.for ? `routed to ${doer}` : isMoved ? `set to ${status}` : "changed";
    say(draft, `todo ${todo.id}`, `${how} by ${by}`);
  }
  if (changes.length > 0) dropUnwantedJobs(draft);
}

/** A todo has one doer, and giving it to another takes it from the job that has it. */
export function withFields(todo: Todo, fields: TodoFields): Todo {
  const changed = { ...todo, ...(fields.bot && { for: undefined }), ...(fields.for && { bot: undefined }), ...fields };
  const isTaken = todo.job && (changed.bot !== todo.bot || changed.for !== todo.for);
  return isTaken && changed.status === "doing" ? { ...changed, status: "open" } : changed;
}

/** Whether someone else has given a key another value than both the one that was seen and the one that is wanted. */
export function isOvertaken(todo: Todo, { fields, seen }: Extract<TodoChange, { kind: "update" }>): boolean {
  const keys = [...Object.keys(fields), ...(fields.for ? ["bot"] : [])] as (keyof TodoFields)[];
  const differs = (key: keyof TodoFields, other: TodoFields) =>
    JSON.stringify(todo[key]) !== JSON.stringify(other[key]);
  return seen !== undefined && keys.some((key) => differs(key, seen) && differs(key, fields));
}

/** Gives those of these todos that are blocked a fresh set of attempts. */
export function retryTodos(draft: Draft, keys: string[], { by, advice }: { by: string; advice?: string }): void {
  for (const todo of keys.flatMap((key) => draft.todos.get(key) ?? [])) {
    if (todo.status !== "blocked" || todo.for) continue;
    putTodo(draft, todo, { status: "open", attempts: 0, advice: advice ? `${by}: ${advice}` : todo.advice });
    say(draft, `todo ${todo.id}`, `reopened by ${by}`);
  }
}

/** Work that a person turned down is not done, and what comes after it must not start. */
export function blockRejectedTodos(draft: Draft): void {
  for (const todo of draft.todos.values()) {
    if (!todo.delivery || todo.status !== "done" || draft.projects.get(todo.delivery)?.status !== "cancelled") continue;
    const setback = `A person rejected its changes (the project ${todo.delivery}).`;
    putTodo(draft, todo, { status: "blocked", setback, delivery: undefined, ended: undefined });
    say(draft, `todo ${todo.id}`, "blocked, as its changes were rejected");
  }
}

/** A todo that is `doing` with no job named is a person's. One whose job is gone goes back to wait its turn. */
export function reopenDroppedTodos(draft: Draft): void {
  for (const todo of draft.todos.values()) {
    if (todo.status !== "doing" || !todo.job || draft.before.broken.has(todo.project)) continue;
    const job = draft.jobs.get(todo.job);
    if (job && isLive(job)) continue;
    putTodo(draft, todo, { status: "open", job: undefined });
    say(draft, `todo ${todo.id}`, "open again");
  }
}
