import type { Command } from "../command.ts";

export const UPKEEP_COMMANDS: Command[] = [
  {
    name: "upgrade",
    access: "terminal",
    summary: "Refresh the Action and the shipped files that you have not edited, and show a diff for the others",
    example: "forgeline upgrade --dry-run",
    options: {
      action: { value: "OWNER/REPO@REF", help: 'Where the new Action is, or "copy" to put it in this repository' },
      "dry-run": { help: "Show what would change, and write nothing" },
    },
    load: async () => (await import("../commands/upgrade.ts")).upgrade,
  },
];
