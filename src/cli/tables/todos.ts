import type { Command, Option } from "../command.ts";
import { reads, writes } from "./shared-options.ts";

const reading = () => import("../commands/todo-list.ts");
const changing = () => import("../commands/todo-change.ts");

const fields: Record<string, Option> = {
  bot: { value: "BOT", help: "The bot to do it. With none, Task Runner chooses" },
  for: { value: "human", help: "It is a person's, and no bot takes it" },
  priority: { value: "LEVEL", help: "urgent, high, medium, low or a number. The lowest number goes first" },
  after: { value: "ID,...", multiple: true, help: "Todos that must be done, and merged, first" },
};

export const TODO_COMMANDS: Command[] = [
  {
    name: "todo add",
    access: "writes",
    args: "<title>...",
    summary: "Add a todo, for a bot or a person",
    example: 'forgeline todo add "Fix the date format" --priority high',
    options: {
      project: { value: "NAME", help: "Its project. Left out, inbox" },
      body: { value: "TEXT", help: "The details" },
      ...fields,
      ...writes,
    },
    load: async () => (await changing()).todoAdd,
  },
  {
    name: "todo list",
    access: "reads",
    summary: "List the todos",
    example: "forgeline todo list --for human",
    options: {
      status: { value: "STATUS,...", multiple: true, help: "Only these of open, doing, done and blocked" },
      project: { value: "NAME", help: "Only this project's, or inbox" },
      for: { value: "human", help: "Only what waits for a person, open gates included" },
      ...reads,
    },
    load: async () => (await reading()).todoList,
  },
  {
    name: "todo show",
    access: "reads",
    args: "<id>",
    summary: "Show a todo with its result and report",
    example: "forgeline todo show fix-the-date-format-3f9a1c",
    options: reads,
    load: async () => (await reading()).todoShow,
  },
  {
    name: "todo set",
    access: "writes",
    args: "<id> [status]",
    summary: "Change a todo's status, doer, priority or order",
    example: "forgeline todo set fix-the-date-format-3f9a1c done",
    options: { ...fields, ...writes },
    load: async () => (await changing()).todoSet,
  },
  {
    name: "bot list",
    access: "reads",
    summary: "List the bots",
    example: "forgeline bot list --json",
    options: reads,
    load: async () => (await import("../commands/bot-list.ts")).botList,
  },
];
