import type { Command } from "../command.ts";
import { reads } from "./shared-options.ts";

export const BOARD_COMMANDS: Command[] = [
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
