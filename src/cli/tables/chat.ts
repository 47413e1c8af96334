import type { Command } from "../command.ts";
import { writes } from "./shared-options.ts";

export const CHAT_COMMANDS: Command[] = [
  {
    name: "chat",
    access: "terminal",
    args: "[message]...",
    summary: "Talk to the squad. With a message, print the answer and stop",
    example: 'forgeline chat "What waits for me?"',
    options: {
      new: { help: "Forget the conversation so far" },
      session: { value: "NAME", help: "Keep this conversation apart from the default one" },
      ...writes,
    },
    load: async () => (await import("../commands/chat.ts")).chat,
  },
];
