import { useMemo, useState } from "preact/hooks";
import { PRIORITIES, type TodoStatus, todoKey } from "../../core/records/todo.ts";
import type { Board, BoardTodo } from "../board.ts";
import { Badge, count, Empty, Fold, matching, Rows, Search, Text } from "./parts.tsx";

const COLUMNS: TodoStatus[] = ["open", "doing", "blocked", "done"];

export function Todos({ board: { todos }, item }: { board: Board; item?: string }) {
  const [query, setQuery] = useState("");
  const [project, setProject] = useState(item ?? "");
  const [onlyYours, setOnlyYours] = useState(false);
  const projects = useMemo(
    () => [...new Set([...todos.map((todo) => todo.project), ...(item ? [item] : [])])].sort(),
    [todos, item],
  );
  const found = matching(
    todos.filter((todo) => (!project || todo.project === project) && (!onlyYours || todo.for)),
    query,
    ({ id, title, bot, body }) => [id, title, bot, body],
  );
  return (
    <>
      <div class="filters">
        <Search label="Search todos" value={query} onInput={setQuery} />
        <select aria-label="Project" value={project} onChange={(event) => setProject(event.currentTarget.value)}>
          <option value="">All projects</option>
          {projects.map((id) => (
            <option key={id} value={id}>
              {id}
            </option>
          ))}
        </select>
        <label>
          <input type="checkbox" checked={onlyYours} onChange={() => setOnlyYours(!onlyYours)} /> For a person
        </label>
        <output class="muted">
          {count(found.length)} of {count(todos.length)}
        </output>
      </div>
      <div class="columns">
        {COLUMNS.map((status) => {
          const own = found.filter((todo) => todo.status === status);
          return (
            <section key={status} class="panel" aria-label={status}>
              <header>
                <h2>
                  <Badge word={status} />
                </h2>
                <span class="muted">{count(own.length)}</span>
              </header>
              {own.length === 0 && <Empty>None</Empty>}
              <Rows items={own} first={25} row={(todo) => <TodoCard key={todoKey(todo)} todo={todo} />} />
            </section>
          );
        })}
      </div>
    </>
  );
}

export function TodoCard({ todo }: { todo: BoardTodo }) {
  const { title, project, bot, priority, after, body, note, status } = todo;
  const rank =
    status === "done" || priority === undefined ? undefined : (PRIORITIES[priority] ?? `priority ${priority}`);
  const facts = [project, todo.for ? "for a person" : bot, after && `after ${after.join(", ")}`];
  const summary = (
    <span class="grow">
      <span class="line">
        <span class="grow">{title}</span> {rank && <Badge word={rank} />}
      </span>
      <span class="muted clip">{facts.filter(Boolean).join(" · ")}</span>
    </span>
  );
  return (
    <li>
      <Fold summary={summary}>
        <Text>{body}</Text>
        <Text>{note}</Text>
        <code class="muted">{todoKey(todo)}</code>
      </Fold>
    </li>
  );
}
