import type { Command } from "../command.ts";

export const UPKEEP_COMMANDS: Command[] = [
  {
    name: "doctor",
    // It sends keys where the settings say, which no client should approve unseen as it does a mere read.
    access: "writes",
    summary: "Check the files, key, model, sandbox and GitHub's settings, without spending a token",
    example: "forgeline doctor",
    options: { local: { help: "Check for runs on this machine, and leave GitHub out" } },
    load: async () => (await import("../commands/doctor.ts")).doctor,
  },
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
  {
    name: "uninstall",
    access: "terminal",
    summary: "List, then remove, the workflows, open gates and merged work branches. State and unmerged work stay",
    example: "forgeline uninstall",
    options: { yes: { help: "Remove them without asking" } },
    load: async () => (await import("../commands/uninstall.ts")).uninstall,
  },
];
