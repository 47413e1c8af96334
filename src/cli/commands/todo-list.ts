import { todoFile } from "../../core/layout.ts";
import { PRIORITIES, TODO_SYMBOLS, type Todo, todoKey } from "../../core/records.ts";
import { TASK_RUNNER } from "../../core/todos/todo-graph.ts";
import { listTodos, showTodo } from "../../engine/operations/read-todos.ts";
import { gateView } from "../../engine/views.ts";
import { locateGitHub, repositoryUrl } from "../../github/rest/locate.ts";
import { fileUrl } from "../../github/text/links.ts";
import { listOption, type Run, textOption } from "../command.ts";
import { describeGates } from "../describe/gates.ts";
import { todoRows } from "../describe/todos.ts";
import { type Copy, openCopy } from "../open/copy.ts";
import { namedValues, section } from "../print.ts";

export const todoList: Run = async (invocation) => {
  const copy = await openCopy(invocation);
  const { checkout, snapshot, source } = copy;
  const [project, person] = [textOption(invocation, "project"), textOption(invocation, "for")];
  const statuses = listOption(invocation, "status");
  const todos = listTodos(snapshot, { statuses, project, for: person });
  const gates = [...snapshot.state.gates.values()].filter(
    (gate) =>
      person && (project === undefined || (gate.project ?? gate.todos[0]?.split("/")[0] ?? project) === project),
  );
  const linkOf = person ? linker(copy, invocation.env) : undefined;
  const asked = section("Gates", await describeGates(gates, checkout, snapshot));
  const isUnroutable = (todo: Todo) => todo.status === "open" && !todo.bot && !todo.for && !todo.step;
  return {
    // With thousands of todos the rows take a while, and JSON has no use for them.
    get text() {
      const rows = todoRows(todos, snapshot.state, linkOf) || "There is no todo.";
      const noRouter = !snapshot.definitions.bots.has(TASK_RUNNER) && todos.some(isUnroutable);
      const hint = noRouter ? [`There is no bot ${TASK_RUNNER}, so a todo waits until it is given a bot.`] : [];
      return [rows, ...asked, ...hint, `Read from ${source}.`].join("\n\n");
    },
    data: linkOf
      ? { source, todos: todos.map((todo) => ({ ...todo, link: linkOf(todo) })), gates: gates.map(gateView) }
      : { source, todos },
    findings: snapshot.problems,
  };
};

/** A todo's page on GitHub, or else its path. */
function linker({ checkout, snapshot }: Copy, env: NodeJS.ProcessEnv): (todo: Todo) => string {
  const location = checkout.shared ? locateGitHub(checkout.originUrl, env) : undefined;
  return (todo) => {
    const path = `${snapshot.root}/${todoFile(todoKey(todo))}`;

    return location ? fileUrl(repositoryUrl(location), snapshot.branch, path) : path;
  };
}

export const todoShow: Run = async (invocation) => {
  const { checkout, snapshot, source } = await openCopy(invocation);
  const { todo, report } = await showTodo(checkout, snapshot, invocation.args[0] ?? "");
  const delivery = snapshot.state.projects.get(todo.delivery ?? "");
  const facts = {
    status: todo.status,
    project: todo.project,
    for: todo.for ?? todo.bot,
    priority: PRIORITIES[todo.priority ?? -1] ?? todo.priority?.toString(),
    after: todo.after.join(", "),
    job: todo.job,
    branch: todo.branch,
    delivery: delivery && `${delivery.id}, ${delivery.status} ${delivery.progress.pull?.url ?? ""}`,
  };
  const text = [
    ...section(`${TODO_SYMBOLS[todo.status]} ${todo.id}: ${todo.title}`, namedValues(facts)),
    ...section("Task", todo.body),
    ...section("Setback", todo.setback ?? ""),
    ...section("Result", todo.result ?? ""),
    ...section("Report", report?.trimEnd() ?? ""),
  ];
  return { text: text.join("\n\n"), data: { source, todo, report } };
};
