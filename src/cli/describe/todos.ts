import { PRIORITIES, type State, TODO_STATUSES, TODO_SYMBOLS, type Todo } from "../../core/records.ts";
import { titleOf } from "../../core/title.ts";
import { holdUps } from "../../core/todos/todo-graph.ts";
import { columns } from "../print.ts";

export function countTodos({ todos }: State, project?: string) {
  const counts = { open: 0, doing: 0, done: 0, blocked: 0, for_human: 0 };
  for (const todo of todos.values()) {
    if ((project ?? todo.project) !== todo.project) continue;
    counts[todo.status] += 1;
    if (todo.for && todo.status !== "done") counts.for_human += 1;
  }
  return counts;
}

export function todoTally(counts: ReturnType<typeof countTodos>): string {
  const parts = TODO_STATUSES.filter((status) => counts[status] > 0).map(
    (status) => `${TODO_SYMBOLS[status]} ${counts[status]} ${status}`,
  );
  if (counts.for_human > 0) parts.push(`(${counts.for_human} for a person: forgeline todo list --for human)`);
  return parts.join("  ");
}

/** `linkOf` adds each row's link. */
export function todoRows(todos: Todo[], state: State, linkOf?: (todo: Todo) => string): string {
  const waitsFor = holdUps(state);
  const remarks = (todo: Todo): string[] => {
    const { status, priority, report, setback } = todo;
    const delivery = state.projects.get(todo.delivery ?? "");
    if (status === "blocked") return setback ? [titleOf(setback, 60)] : [];
    if (status === "done") {
      const toMerge = delivery && delivery.status !== "done" && (delivery.progress.pull?.url ?? delivery.id);
      return [...(toMerge ? [`to merge: ${toMerge}`] : []), ...(report ? ["has a report"] : [])];
    }
    const after = waitsFor(todo);
    return [
      ...(priority === undefined ? [] : [PRIORITIES[priority] ?? `priority ${priority}`]),
      ...(after.length > 0 ? [`after ${after.join(", ")}`] : []),
    ];
  };
  const rows = columns(
    todos.map((todo) =>
      [
        todo.id,
        todo.project,
        todo.for ?? todo.bot ?? "-",
        titleOf(todo.title, 60),
        [...remarks(todo), ...(linkOf ? [linkOf(todo)] : [])].join("; "),
      ].map((cell) => cell.replaceAll("\n", " ")),
    ),
  ).split("\n");
  // The symbols are equally wide on screen but not in length, so they stay out of the columns.
  return todos.map(({ status }, index) => `${TODO_SYMBOLS[status]} ${rows[index]}`).join("\n");
}
