import type { Definitions, Workflow } from "../../core/definitions.ts";
import type { ChangedFile } from "../../core/git-terms.ts";
import type { Letter, Project, Todo } from "../../core/records.ts";
import { titleOf } from "../../core/title.ts";
import { asData } from "./as-data.ts";
import { joinSections, setbackSection, workSections } from "./sections.ts";

/** `before` are the todos that this one comes after. */
export function todoPrompt(todo: Todo, before: Todo[], work: { changed: ChangedFile[]; conflicts: string[] }): string {
  return joinSections([
    ["Done before it", before.map(({ id, title, result }) => asData(id, `${title}\n${result ?? ""}`)).join("\n\n")],
    ...workSections(work),
    setbackSection(todo.setback),
    ["What a person said", todo.advice],
    [`Your todo (${todo.id})`, `${todo.title}\n\n${todo.body}`.trim()],
  ]);
}

export function routePrompt(todos: Todo[], { bots, settings }: Definitions): string {
  const doers = [...bots.values()].filter(({ id }) => id !== settings.leader && !/^(task|project)-runner$/.test(id));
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
