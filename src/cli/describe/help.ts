import type { Command } from "../command.ts";
import { columns } from "../print.ts";

export function generalHelp(commands: Command[]): string {
  return [
    "Forgeline takes a goal to a merged pull request with a squad of AI bots. All state is markdown in your repository.",
    columns(commands.map(({ name, args = "", summary }) => [`  ${name} ${args}`, summary])),
    "Every command takes --json and --help. To see it work, with no key: forgeline demo",
  ].join("\n\n");
}

export function commandHelp({ name, args = "", summary, options = {}, example }: Command): string {
  const rows = Object.entries(options).map(([key, { value = "", help, short }]) => [
    `  ${short ? `-${short}, ` : ""}--${key} ${value}`,
    help,
  ]);
  return [
    `forgeline ${name} ${args}`.trimEnd(),
    `${summary}.`,
    columns([...rows, ["  --json", "Print one JSON document"]]),
    `Example:\n  ${example}`,
  ].join("\n\n");
}
