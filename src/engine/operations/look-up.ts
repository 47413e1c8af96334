import type { Bot } from "../../core/definitions.ts";
import { EXIT, Failure } from "../../core/failure.ts";
import { type Gate, type Project, type Todo, todoKey } from "../../core/records.ts";
import { suggest } from "../../core/suggest.ts";
import { todoFinder } from "../../core/todos/todo-graph.ts";
import { findArchived } from "../../store/find-archived.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Runtime } from "../runtime.ts";

export function unreadableProject({ problems, root }: Snapshot, id: string): Failure {
  const findings = problems.filter(({ file }) => file.startsWith(`${root}/${id}/`));
  return new Failure(`The project "${id}" cannot be read.`, { findings, suggested: ["forgeline validate"] });
}

export function projectNamed(snapshot: Snapshot, id: string): Project {
  const { state } = snapshot;
  const project = state.projects.get(id);
  if (project) return project;
  if (state.broken.has(id)) throw unreadableProject(snapshot, id);
  throw new Failure(`There is no project "${id}". ${suggest(id, [...state.projects.keys()])}`, {
    suggested: ["forgeline project list"],
  });
}

/** An open gate, by its id, its project's id, or the number of its issue or pull request. */
export async function gateNamed(
  { repository }: Pick<Runtime, "repository">,
  snapshot: Snapshot,
  name: string,
): Promise<Gate> {
  const { gates, projects } = snapshot.state;
  const namesOf = ({ project, issue, pull }: Gate) => [project, `${issue ?? pull}`, `#${issue ?? pull}`];
  const gate = gates.get(name) ?? gates.values().find((gate) => namesOf(gate).includes(name));
  if (gate) return gate;

  const movedOn = { exit: EXIT.conflict, suggested: ["forgeline status"] };
  const project = projects.get(name);
  if (project) throw new Failure(`The project "${name}" is ${project.status}, and has no open gate.`, movedOn);
  const [past] = await findArchived(repository, snapshot, { table: "gates", wanted: (id) => id === name, most: 1 });
  if (past)
    throw new Failure(
      `The gate ${name} is closed: ${past.status}${past.answered_by ? `, by ${past.answered_by}` : ""}.`,
      movedOn,
    );
  const known = [...gates.values()].flatMap(({ id, project }) => [id, ...(project ? [project] : [])]);
  throw new Failure(`There is no open gate "${name}". ${suggest(name, known)}`, { suggested: ["forgeline status"] });
}

export function botNamed({ definitions, problems }: Snapshot, id: string): Bot {
  const bot = definitions.bots.get(id);
  if (bot) return bot;
  const findings = problems.filter(({ file }) => file === `${definitions.settings.home}/${id}.md`);
  const remedy = findings.length > 0 ? "Its file has errors." : suggest(id, [...definitions.bots.keys()]);
  throw new Failure(`There is no bot "${id}". ${remedy}`, { findings });
}

/** A todo by its id, or by `project/id` where two projects use the same one. */
export function todoNamed({ state, problems }: Snapshot, name: string, project?: string): Todo {
  const [todo, ...others] = todoFinder(state.todos)(name, project);
  if (todo && others.length === 0) return todo;
  if (todo)
    throw new Failure(`Several todos are named "${name}". Use one of: ${[todo, ...others].map(todoKey).join(", ")}.`);
  const findings = problems.filter(({ file }) => file.endsWith(`/todos/${name}.md`));
  if (findings.length > 0) throw new Failure(`The todo "${name}" cannot be read.`, { findings });
  const known = [...state.todos.values()].map(({ id }) => id);
  throw new Failure(`There is no todo "${name}". ${suggest(name, known)}`, { suggested: ["forgeline todo list"] });
}
