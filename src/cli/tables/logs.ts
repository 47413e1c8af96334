import type { Command } from "../command.ts";
import { reads } from "./shared-options.ts";

export const LOG_COMMANDS: Command[] = [
  {
    name: "logs",
    access: "reads",
    summary: "Show what happened, one event a line, oldest first",
    example: "forgeline logs --project quiz --type job_fail,gate --since 2d",
    options: {
      project: { value: "ID", help: "Only this project's events" },
      job: { value: "ID", help: "Only this job's" },
      bot: { value: "ID", help: "Only this bot's" },
      todo: { value: "ID", help: "Only this todo's" },
      schedule: { value: "ID", help: "Only this schedule's, and those of its jobs" },
      type: { value: "TYPE", multiple: true, help: "Such as job_fail, or all of project, job, gate, todo or schedule" },
      since: { value: "TIME", help: "Such as 2h, 7d or 2027-01-05T09:00Z" },
      limit: { value: "N", help: "How many of the newest to show. Left out, 50" },
      ...reads,
    },
    load: async () => (await import("../commands/logs.ts")).logs,
  },
];
