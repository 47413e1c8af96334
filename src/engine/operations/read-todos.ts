import { Failure } from "../../core/failure.ts";
import { INBOX, reportFile } from "../../core/layout.ts";
import { TODO_STATUSES, TODO_SYMBOLS, type Todo, type TodoStatus } from "../../core/records.ts";
import { suggest } from "../../core/suggest.ts";
import { byPriority } from "../../core/todos/todo-graph.ts";
import { reportText } from "../../files/text-of.ts";
import { listArchive } from "../../store/find-archived.ts";
import type { Repository } from "../../store/repository.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { projectNamed, todoNamed } from "./look-up.ts";

const RANK: Record<TodoStatus, number> = { blocked: 0, doing: 1, open: 2, done: 3 };

export interface TodoQuery {
  /** Words or symbols. Left out, all, or for a person those that are not done. */
  statuses?: string[];
  project?: string;
  for?: string;
}

/** What is stuck comes first, then what is under way, then the rest by priority. */
export function listTodos(snapshot: Snapshot, { statuses, project, for: person }: TodoQuery): Todo[] {
  if (project !== undefined && project !== INBOX) projectNamed(snapshot, project);
  if (person !== undefined && person.toLowerCase() !== "human")
    throw new Failure(`--for takes "human", not "${person}".`);
  const wanted = statuses?.map(statusNamed) ?? TODO_STATUSES.filter((status) => !person || status !== "done");
  return [...snapshot.state.todos.values()]
    .filter(
      (todo) => wanted.includes(todo.status) && (project ?? todo.project) === todo.project && (!person || todo.for),
    )
    .sort((a, b) => RANK[a.status] - RANK[b.status] || byPriority(a, b));
}

function statusNamed(typed: string): TodoStatus {
  const status = TODO_STATUSES.find((each) => each === typed.toLowerCase() || typed.startsWith(TODO_SYMBOLS[each]));
  if (!status) throw new Failure(`There is no status "${typed}". ${suggest(typed, TODO_STATUSES)}`);
  return status;
}

export async function readTodoReport({ readState }: Snapshot, { project, report }: Todo): Promise<string | undefined> {
  const [bytes] = report ? (await readState([reportFile(project, report)])).values() : [];
  return bytes && reportText(report ?? "", bytes);
}

/** A todo with the text of its report, from the archive if it is no longer live. */
export async function showTodo(repository: Repository, snapshot: Snapshot, name: string) {
  const isLive = [...snapshot.state.todos].some(([key, { id }]) => key === name || id === name);
  const archive = isLive ? [] : await listArchive(repository, snapshot, "todos");
  const read = async (wanted?: string) => {
    const blob = archive.find((file) => file.name === wanted)?.blob;
    return blob ? (await repository.read([blob])).get(blob) : undefined;
  };
  const bytes = await read(`${name}.md`);
  const old =
    bytes && (await import("../../files/read-file.ts")).readFile("todo", `${INBOX}/todos/${name}.md`, bytes).value;
  const todo = old ?? todoNamed(snapshot, name);
  const oldReport = await read(old?.report);
  return { todo, report: oldReport ? reportText(old?.report ?? "", oldReport) : await readTodoReport(snapshot, todo) };
}
