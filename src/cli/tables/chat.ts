import type { Command, Option } from "../command.ts";

export const chatCommands = (writes: Record<string, Option>): Command[] => [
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
