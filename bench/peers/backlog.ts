import { match } from "node:assert/strict";
import { join } from "node:path";
import type { Bench, Case } from "../case.ts";
import { cloneOf } from "../clone-of.ts";
import { runWell } from "../run-cli.ts";
import { todoWork } from "../todo-work.ts";
import { install } from "./install.ts";

export const BACKLOG = "Backlog.md";

/** Its defaults, except that it neither fetches nor reads other branches. Both would slow it. */
const SETTINGS = `project_name: "shop"
default_status: "To Do"
statuses: ["To Do", "In Progress", "Done"]
remote_operations: false
check_active_branches: false
`;

/** The command as npm installs it. */
export const backlogCli = () => [process.execPath, join(install("backlog"), "node_modules/backlog.md/cli.js")];

export function cloneWithTasks(bench: Bench, count: number): string {
  const files: Record<string, string> = { "backlog/config.yml": SETTINGS };
  for (const { number, title, body, isDone, priority, after } of todoWork(count)) {
    const keys = [
      `id: TASK-${number}`,
      `title: ${title}`,
      `status: ${isDone ? "Done" : "To Do"}`,
      "created_date: '2027-01-01 09:00'",
      `dependencies: [${after.map((other) => `TASK-${other}`)}]`,
      `priority: ${priority}`,
    ];
    const path = `backlog/tasks/task-${number} - ${title.replaceAll(" ", "-")}.md`;
    files[path] = `---\n${keys.join("\n")}\n---\n\n## Description\n\n${body}\n`;
  }
  return cloneOf(bench, files);
}

/** One of its commands, in a clone with that many tasks. It commits nothing. */
export function backlog(count: number, args: (round: number) => string[], expected: RegExp): Case["peer"] {
  return {
    name: BACKLOG,
    async prepare(bench) {
      const clone = cloneWithTasks(bench, count);
      let round = 0;
      return async () => {
        const { ms, stdout } = await runWell(bench, clone, [...backlogCli(), ...args(round++)]);
        match(stdout, expected);
        return { ms };
      };
    },
  };
}
