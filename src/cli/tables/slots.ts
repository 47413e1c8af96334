import type { Command } from "../command.ts";

export const SLOT_COMMANDS: Command[] = [
  {
    name: "slot status",
    access: "reads",
    summary: "Show whose commands run on this machine, and who waits for a slot",
    example: "forgeline slot status",
    load: async () => (await import("../commands/slot-status.ts")).showSlots,
  },
];
