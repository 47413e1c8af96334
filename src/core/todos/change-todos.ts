import { blobAt, type Draft, say } from "../draft.ts";
import type { TodoChange } from "../facts.ts";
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
    if (!todo || (isBot && whyOffLimits(todo))) continue;
    const { status, bot } = change.fields;
    const moved = status &&
      status !== todo.status && { job: undefined, attempts: 0, ended: status === "done" ? draft.now : undefined };
    const changed = putTodo(draft, todo, { ...change.fields, ...moved });
    if (JSON.stringify(changed) === JSON.stringify(todo)) continue;
    say(draft, `todo ${todo.id}`, `${moved ? `set to ${status}` : bot ? `routed to ${bot}` : "changed"} by ${by}`);
  }
}

/** Gives those of these todos that are blocked a fresh set of attempts. */
export function retryTodos(draft: Draft, keys: string[], { by, advice }: { by: string; advice?: string }): void {
  for (const todo of keys.flatMap((key) => draft.todos.get(key) ?? [])) {
    if (todo.status !== "blocked" || todo.for) continue;
    putTodo(draft, todo, { status: "open", attempts: 0, advice: advice ? `${by}: ${advice}` : todo.advice });
    say(draft, `todo ${todo.id}`, `reopened by ${by}`);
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
