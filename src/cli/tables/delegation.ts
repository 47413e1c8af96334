import type { Command } from "../command.ts";
import { writes } from "./shared-options.ts";

export const DELEGATION_COMMANDS: Command[] = [
  {
    name: "spawn",
    access: "writes",
    args: "<bot> [message]...",
    summary: "Give a bot a task",
    example: 'forgeline spawn project-thinker "Review the README" --sync',
    options: {
      sync: { help: "Run the job and its children here, and print the result" },
      key: { value: "TEXT", help: "A key that was used before starts nothing, and gives that job" },
      ...writes,
    },
    load: async () => (await import("../commands/spawn.ts")).spawn,
  },
  {
    name: "wait",
    access: "reads",
    args: "<project-or-job>",
    summary: "Wait until a project or a job ends or needs a person",
    example: "forgeline wait quiz --timeout 30m",
    options: { timeout: { value: "TIME", help: "When to give up, such as 90s or 1h. Left out, 10m" }, ...writes },
    load: async () => (await import("../commands/wait.ts")).wait,
  },
];
