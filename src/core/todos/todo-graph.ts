import type { Draft } from "../draft.ts";
import { type State, type Todo, todoKey } from "../records.ts";
import { findCycle } from "./find-cycle.ts";

type Todos = State["todos"];

export const TASK_RUNNER = "task-runner";
const USUAL_PRIORITY = 2;
/** How many of one todo's unknown names are reported. */
const MOST_REPORTED = 5;

export function todosOf(todos: Todos, project: string): Todo[] {
  return [...todos.values()].filter((todo) => todo.project === project);
}

/** Finds todos by `project/id`, or by id: that of the given project first, and otherwise all that have it. */
export function todoFinder(todos: Todos): (name: string, project?: string) => Todo[] {
  let byId: Map<string, Todo[]> | undefined;
  return (name, project) => {
    const exact = todos.get(name) ?? todos.get(`${project}/${name}`);
    if (exact) return [exact];
    if (!byId) {
      byId = new Map();
      for (const todo of todos.values()) byId.set(todo.id, byId.get(todo.id)?.concat(todo) ?? [todo]);
    }
    return byId.get(name) ?? [];
  };
}

type Work = Pick<State, "todos" | "projects" | "broken">;

/** Gives the names in a todo's `after` that still hold it up. Changes count once they are merged. */
export function holdUps({ todos, projects, broken }: Work): (todo: Todo) => string[] {
  const find = todoFinder(todos);
  const isDelivered = ({ delivery = "" }: Todo) =>
    (projects.get(delivery)?.status ?? "done") === "done" && !broken.has(delivery);
  const isMet = (needed: Todo[]) =>
    needed.length > 0 && needed.every((todo) => todo.status === "done" && isDelivered(todo));
  return ({ after, project }) =>
    after.filter((name) => broken.has(`${project}/${name}`) || !isMet(find(name, project)));
}

/** The open todos that a bot can start on, most pressing first. */
export function readyTodos({ todos, projects, before }: Draft, among: Iterable<Todo>): Todo[] {
  const waitsFor = holdUps({ todos, projects, broken: before.broken });
  return [...among]
    .filter((todo) => todo.status === "open" && !todo.for && waitsFor(todo).length === 0)
    .sort(byPriority);
}

export function byPriority(a: Todo, b: Todo): number {
  return (a.priority ?? USUAL_PRIORITY) - (b.priority ?? USUAL_PRIORITY) || (a.step ?? 0) - (b.step ?? 0);
}

/** Why todos can never become ready: an `after` that names nothing, or a cycle. */
export function orderProblems(todos: Todos, broken: ReadonlySet<string>): { key: string; message: string }[] {
  const find = todoFinder(todos);
  const waiting = [...todos.values()].filter((todo) => todo.status !== "done" && todo.after.length > 0);
  const problems = waiting.flatMap((todo) =>
    todo.after
      .filter((name) => find(name, todo.project).length === 0 && !broken.has(`${todo.project}/${name}`))
      .slice(0, MOST_REPORTED)
      .map((name) => ({
        key: todoKey(todo),
        message: `It comes after "${name}", and there is no such todo. Fix or remove that.`,
      })),
  );
  const cycle = findCycle(waiting, (todo) =>
    todo.status === "done" ? [] : todo.after.flatMap((name) => find(name, todo.project)),
  );
  if (!cycle?.[0]) return problems;
  const circle = cycle
    .slice(0, 12)
    .map(({ id }) => id)
    .join(" → ");
  return [
    ...problems,
    { key: todoKey(cycle[0]), message: `These todos wait for each other: ${circle}. Remove one "after".` },
  ];
}
