import { digest } from "../../core/digest.ts";
import type { TodoChange, TodoFields } from "../../core/facts.ts";
import { EXIT, Failure } from "../../core/failure.ts";
import { INBOX } from "../../core/layout.ts";
import type { Plan } from "../../core/plan.ts";
import { type Todo, todoKey } from "../../core/records.ts";
import { slugOf, titleOf } from "../../core/title.ts";
import { isOvertaken } from "../../core/todos/change-todos.ts";
import { findCycle } from "../../core/todos/find-cycle.ts";
import { todoFinder } from "../../core/todos/todo-graph.ts";
import { priority, todoStatus } from "../../files/record-schemas.ts";
import { readTyped } from "../../files/scalars.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Runtime } from "../runtime.ts";
import { tick } from "../tick.ts";
import { botNamed, projectNamed, todoNamed } from "./look-up.ts";

export const MOST_BODY = 65_535;

/** As a person or a bot gives them. */
export interface TodoInput {
  status?: string;
  bot?: string;
  for?: string;
  priority?: string;
  after?: string[];
}

export interface NewTodo extends TodoInput {
  title: string;
  body?: string;
  project?: string;
  /** The same key gives the same id. */
  key: string;
}

/** Checks a new todo against the state. */
export function todoCreation(
  snapshot: Snapshot,
  { title: typed, body = "", project = INBOX, key, ...input }: NewTodo,
): Extract<TodoChange, { kind: "create" }> {
  const title = titleOf(typed, 200);
  if (!title) throw new Failure("The todo has no title. Say what is to be done.");
  // What does not fit in a title is not lost.
  const text = [title === typed.trim() ? "" : typed.trim(), body.trim()]
    .filter(Boolean)
    .join("\n\n")
    .replace(/\r\n?/g, "\n");
  if (text.length > MOST_BODY)
    throw new Failure(`The todo has ${text.length} characters, and the limit is ${MOST_BODY}.`);
  if (project !== INBOX && projectNamed(snapshot, project).status === "cancelled")
    throw new Failure(`The project "${project}" is cancelled, so its todos never run. Leave the project out.`);
  const id = `${slugOf(title)}-${digest(key).slice(0, 6)}`;
  return { kind: "create", todo: { id, project, title, body: text, ...fieldsOf(snapshot, project, input) } };
}

export function todoUpdate(snapshot: Snapshot, todo: Todo, input: TodoInput): Extract<TodoChange, { kind: "update" }> {
  const fields = fieldsOf(snapshot, todo.project, input);
  const find = todoFinder(snapshot.state.todos);
  const needs = (other: Todo) =>
    ((other === todo && fields.after) || other.after).flatMap((name) => find(name, other.project));
  const cycle = fields.after && findCycle([todo], needs);
  if (cycle) throw new Failure(`These todos would wait for each other: ${cycle.map(({ id }) => id).join(" → ")}.`);
  const { status, bot, for: person, priority, after } = todo;
  return { kind: "update", key: todoKey(todo), fields, seen: { status, bot, for: person, priority, after } };
}

function fieldsOf(snapshot: Snapshot, project: string, input: TodoInput): TodoFields {
  const fields: { -readonly [K in keyof TodoFields]: TodoFields[K] } = {};
  if (input.status !== undefined) fields.status = readTyped("The status", todoStatus, input.status);
  if (input.bot !== undefined) fields.bot = botNamed(snapshot, input.bot).id;
  if (input.for !== undefined && input.for.toLowerCase() !== "human")
    throw new Failure(`A todo cannot be for "${input.for}". Write "human", or name a bot.`);
  if (input.for !== undefined) fields.for = "human";
  if (fields.bot && fields.for) throw new Failure("A todo is for a bot or for a person, not both.");
  if (input.priority !== undefined) fields.priority = readTyped("The priority", priority, input.priority);
  if (input.after) {
    for (const name of input.after) todoNamed(snapshot, name, project);
    fields.after = input.after;
  }
  return fields;
}

export async function addTodo(runtime: Runtime, request: NewTodo, by: string) {
  const snapshot = await runtime.read({ fetch: true });
  const change = todoCreation(snapshot, request);
  const outcome = await tick(runtime, {
    snapshot,
    facts: [{ kind: "todos-changed", changes: [change], by }],
    observe: false,
  });
  return { outcome, todo: todoNamed(outcome.snapshot, change.todo.id, change.todo.project) };
}

export async function setTodo(runtime: Runtime, id: string, input: TodoInput, by: string) {
  const snapshot = await runtime.read({ fetch: true });
  const todo = todoNamed(snapshot, id);
  const change = todoUpdate(snapshot, todo, input);
  if (Object.keys(change.fields).length === 0)
    throw new Failure("There is nothing to set. Give a status or an option.");
  const facts = [{ kind: "todos-changed" as const, changes: [change], by }];
  const outcome = await tick(runtime, { snapshot, facts, observe: false });
  const now = todoNamed(outcome.snapshot, todoKey(todo));
  const isTold = ({ subject, text }: Plan["story"][number]) =>
    subject === `todo ${todo.id}` && text.endsWith(` by ${by}`);
  if (isOvertaken(now, change) && !outcome.commits.some(({ plan }) => plan.story.some(isTold))) {
    throw new Failure(`Someone else changed ${todo.id} first, and it is ${now.status}. Your change was left out.`, {
      exit: EXIT.conflict,
    });
  }
  return { outcome, todo: now };
}
