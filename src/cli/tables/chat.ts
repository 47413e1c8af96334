import type { Command } from "../command.ts";

export const CHAT_COMMANDS: Command[] = [
  {
    name: "chat",
    args: "[message]...",
    summary: "Talk to the squad. With a message, print the answer and stop",
    example: 'forgeline chat "What waits for me?"',
    options: {
      new: { help: "Forget the conversation so far" },
      session: { value: "NAME", help: "Keep this conversation apart from the default one" },
      local: { help: "Use the local branches in place of origin's, to try things out" },
    },
    load: async () => (await import("../commands/chat.ts")).chat,
  },
];
