import { join } from "node:path";
import { clockAhead } from "../support/action-runner.ts";

/** Each format's fixture is the folder of its number: a repository for `git fast-import`, and what was read from it. */
export const fixtureFile = (format: number | string, name: "repository.txt" | "read.json") =>
  join(import.meta.dirname, `${format}`, name);

/** The variables that set a process's clock to `days` after every fixture's own time. */
export function onDay(days: number, ...preloads: string[]) {
  const aheadMs = Date.parse("2026-03-02T10:00:00Z") + days * 86_400_000 - Date.now();
  return { NODE_OPTIONS: [clockAhead(aheadMs), ...preloads].map((url) => `--import=${url}`).join(" ") };
}

/** All that the commands show of the records, archived ones included. */
export async function readAll(cli) {
  const [status, projects, archived, todos, jobs, schedules, history, logs] = await Promise.all(
    [
      "status",
      "project list",
      "status old",
      "todo list",
      "job list",
      "schedule list",
      "schedule history digest",
      "logs",
    ].map((line) => cli.ok(...line.split(" "))),
  );
  return {
    gates: status.gates,
    projects: projects.projects,
    archived: archived.project,
    todos: todos.todos,
    jobs: jobs.jobs,
    schedules: schedules.schedules,
    runs: history.runs,
    events: logs.events,
  };
}
