import { readFileSync } from "node:fs";
import { join } from "node:path";
import { finish, newSquad } from "../support/cli.ts";

/** Files as they are shipped. */
export function shipped(...paths: string[]): Record<string, string> {
  return Object.fromEntries(
    paths.map((path) => [path, readFileSync(join(import.meta.dirname, "../..", path), "utf8")]),
  );
}

export const pathOf = (id: string) => `projects/inbox/todos/${id}.md`;

/** Each id's front matter, as files in the inbox. */
export function todoFiles(todos: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(todos).map(([id, keys]) => [pathOf(id), `---\n${keys}\n---\nDo ${id}.\n`]));
}

/** The todo that a prompt is for. */
export const todoOf = (prompt: string) => /^# Your todo \((.+)\)$/m.exec(prompt)?.[1];

/** Task Runner's one turn, which gives each todo its bot. */
export const routing = (bots: Record<string, string>) => ({
  calls: [
    ...Object.entries(bots).map(([id, bot]) => ({ name: "updateTodoItem", input: { id, bot } })),
    ...finish().calls,
  ],
});

/** `newSquad` with these todos and the delivery workflow. Its `reply` is also told the `todo` that a job is for. */
export async function todoSquad(
  todos: Record<string, string>,
  { reply = (_) => finish(), files = {}, ...options } = {},
) {
  const squad = await newSquad({
    ...options,
    files: { ...shipped("bots/workflows/deliver.yaml", "bots/project-worker.md"), ...todoFiles(todos), ...files },
    reply: (request) => reply(Object.assign(request, { todo: todoOf(request.prompt) })),
  });
  return {
    ...squad,
    /** The todos whose jobs reached the model, in order. */
    worked: () => squad.jobsSeen().flatMap(({ todo }) => todo ?? []),
    async todos() {
      return Object.fromEntries((await squad.ok("todo", "list")).todos.map((todo) => [todo.id, todo]));
    },
  };
}
