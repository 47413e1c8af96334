import { randomUUID } from "node:crypto";
import * as v from "valibot";
import type { Tool } from "../../agent/tool.ts";
import { defineTool, optionalText } from "../../agent/tools/define-tool.ts";
import type { TodoChange } from "../../core/facts.ts";
import { Failure } from "../../core/failure.ts";
import { TODO_STATUSES, type Todo, todoKey } from "../../core/records.ts";
import { titleOf } from "../../core/title.ts";
import { newTodo, whyOffLimits, withFields } from "../../core/todos/change-todos.ts";
import { doersOf } from "../../core/todos/dispatch-todos.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Agent, Desk } from "../agents/desk.ts";
import { todoNamed } from "../operations/look-up.ts";
import { type TodoInput, todoCreation, todoUpdate } from "../operations/todos.ts";

const MOST_CHANGES = 100;
const MOST_FOUND = 50;

const fields = {
  bot: optionalText("The bot to do it. Left out, Task Runner chooses"),
  for: v.optional(v.picklist(["human"])),
  priority: optionalText("urgent, high, medium or low"),
  after: v.optional(v.pipe(v.array(v.string()), v.description("Ids of todos that must be done first"))),
};

/** In a job the changes land with its result, once. In a conversation they are committed as they are made. */
export function todoTools(desk: Desk, agent: Agent): Tool[] {
  const change = async (made: TodoChange) => {
    if (desk.todos.length >= MOST_CHANGES) throw new Failure(`One job may change ${MOST_CHANGES} todos at most.`);
    if (desk.job) desk.todos.push(made);
    else desk.snapshot = await desk.submit([{ kind: "todos-changed", changes: [made], by: agent.bot.id }]);
  };

  return [
    defineTool({
      name: "createTodoItem",
      description: "Adds a todo, for a bot or for a person.",
      input: v.object({ name: v.string(), body: v.optional(v.string()), project: v.optional(v.string()), ...fields }),
      async run({ name, ...input }) {
        const { spawnDepth } = desk.snapshot.definitions.settings.limits;
        if (!input.for && agent.depth >= spawnDepth)
          throw new Failure(`Bots' todos may go ${spawnDepth} deep (limits.spawn_depth). Make this one for a person.`);
        const key = desk.job ? `${desk.job.id} ${desk.job.turns} ${desk.todos.length}` : randomUUID();
        const made = todoCreation(withPending(desk), { ...input, title: name, key });
        await change(made);
        return `Added ${made.todo.id}.`;
      },
    }),
    defineTool({
      name: "findTodoItems",
      description: "Lists todos. With no status, those that are not done.",
      input: v.object({
        text: optionalText("Words in the id, title or body"),
        status: v.optional(v.picklist(TODO_STATUSES)),
        project: v.optional(v.string()),
      }),
      run({ text = "", status, project }) {
        const found = [...withPending(desk).state.todos.values()].filter(
          (todo) =>
            (status ? todo.status === status : todo.status !== "done") &&
            (project ?? todo.project) === todo.project &&
            `${todo.id} ${todo.title} ${todo.body}`.toLowerCase().includes(text.toLowerCase()),
        );
        const more = found.length > MOST_FOUND ? [`and ${found.length - MOST_FOUND} more`] : [];
        return [...found.slice(0, MOST_FOUND).map(describeTodo), ...more].join("\n") || "No todo matches.";
      },
    }),
    defineTool({
      name: "updateTodoItem",
      description: "Changes a todo that no job is working on.",
      input: v.object({ id: v.string(), status: v.optional(v.picklist(["open", "done"])), ...fields }),
      async run({ id, ...input }) {
        const snapshot = withPending(desk);
        const todo = todoNamed(snapshot, id);
        const refusal = whyOffLimits(todo) ?? whyNotRouting(desk, todo, input);
        if (refusal) throw new Failure(refusal);
        await change(todoUpdate(snapshot, todo, input));
        return `Changed ${todo.id}.`;
      },
    }),
  ];
}

/** A todo's text must not be able to talk Task Runner into more than routing. */
function whyNotRouting({ job, snapshot }: Desk, todo: Todo, { bot, for: _, ...rest }: TodoInput): string | undefined {
  if (job?.cause !== "route") return undefined;
  if (!job.todos.includes(todoKey(todo))) return `${todo.id} is not in this batch.`;
  if (Object.values(rest).some((value) => value !== undefined)) return "Routing sets only `bot` or `for`.";
  const doers = doersOf(snapshot.definitions).map(({ id }) => id);
  return bot === undefined || doers.includes(bot) ? undefined : `Choose one of: ${doers.join(", ")}.`;
}

function describeTodo({ id, project, status, title, bot, for: person, after, result }: Todo): string {
  return JSON.stringify({
    id,
    project,
    status,
    title,
    bot,
    for: person,
    after: after.length > 0 ? after : undefined,
    result: result && titleOf(result, 200),
  });
}

/** The state as it will be once this job's changes have landed. */
function withPending({ snapshot, todos: changes }: Desk): Snapshot {
  const todos = new Map(snapshot.state.todos);
  for (const change of changes) {
    const old = change.kind === "update" ? todos.get(change.key) : newTodo(change.todo);
    if (old) todos.set(todoKey(old), change.kind === "update" ? withFields(old, change.fields) : old);
  }
  return { ...snapshot, state: { ...snapshot.state, todos } };
}
