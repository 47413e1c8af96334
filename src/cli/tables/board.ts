import type { Command, Option } from "../command.ts";

export function boardCommands(reads: Record<string, Option>): Command[] {
  return [
    {
      name: "board",
      access: "reads",
      summary: "Write one HTML page with the gates, projects, todos, jobs, schedules and cost",
      example: "forgeline board --fetch --out board.html",
      options: {
        out: { value: "FILE", terminal: true, help: "Where to write it. Left out, in the git directory" },
        ...reads,
      },
      load: async () => (await import("../commands/board.ts")).board,
    },
  ];
}
