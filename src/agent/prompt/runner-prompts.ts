import type { Definitions, Workflow } from "../../core/definitions.ts";
import type { ChangedFile } from "../../core/git-terms.ts";
import type { Letter, Project, Todo } from "../../core/records.ts";
import { titleOf } from "../../core/title.ts";
import { doersOf } from "../../core/todos/dispatch-todos.ts";
import { asData, shareRoom } from "./as-data.ts";
import { joinSections, setbackSection, workSections } from "./sections.ts";

/** `before` are the todos that this one comes after. They get up to about a third of the window. */
export function todoPrompt(
  todo: Todo,
  before: { todo: Todo; report?: string }[],
  { contextWindow, ...work }: { changed: ChangedFile[]; conflicts: string[]; contextWindow: number },
): string {
  const texts = before.map(({ todo, report }) => [todo.title, todo.result, report].filter(Boolean).join("\n\n"));
  const earlier = shareRoom(texts, contextWindow).map((text, index) => asData(before[index]?.todo.id ?? "", text));
  return joinSections([
    ["Done before it", earlier.join("\n\n")],
    ...workSections(work),
    setbackSection(todo.setback),
    ["What a person said", todo.advice],
    ["Handing in", "A text that the todo asks for, such as a spec or a review, goes whole in finish's `report`."],
    [`Your todo (${todo.id})`, `${todo.title}\n\n${todo.body}`.trim()],
  ]);
}

export function routePrompt(todos: Todo[], definitions: Definitions): string {
  const doers = doersOf(definitions);
  return joinSections([
    ["Bots", doers.map(({ id, description }) => `- ${id}: ${description}`).join("\n")],
    [
      "Todos",
      todos
        .map(({ id, project, title, body, advice = "" }) =>
          asData(`${project}/${id}`, `${title}\n${body.slice(0, 600)}\n${advice}`),
        )
        .join("\n\n"),
    ],
    [
      "Your task (route)",
      'Give each todo its `bot` with updateTodoItem, or `for: "human"` where only a person can do it. Then finish.',
    ],
  ]);
}

export function repairPrompt(
  { goal, phase, progress }: Project,
  workflow: Workflow | undefined,
  choices: string[],
): string {
  const describe = (id: string) => {
    const node = workflow?.nodes.get(id);
    return node?.kind === "task" || node?.kind === "gate" ? `${node.kind}: ${titleOf(node.task, 200)}` : node?.kind;
  };
  const history = progress.trail.map(
    ({ node, result, approved }) => `${node}: ${approved ? "approved" : titleOf(result ?? "", 300)}`,
  );
  return joinSections([
    ["Goal", goal],
    ["What has happened", asData("the project's history", history.join("\n"))],
    [
      "Your task (repair)",
      `The project was at ${phase}, and its workflow no longer has that node. Give as \`branch\` the number of the node where it should go on, repeating little and skipping nothing. If that is not clear, finish as blocked and say what a person must decide.\n${choices.map((id, index) => `${index + 1}. ${id} (${describe(id)})`).join("\n")}`,
    ],
  ]);
}

/** A message comes from whoever set the task, and counts as they do. A child's result is only material. */
export function lettersPrompt(letters: Letter[]): string {
  return letters
    .map(({ kind, from, text }) => (kind === "message" ? `${from} says:\n${text}` : asData(from, text)))
    .join("\n\n");
}
