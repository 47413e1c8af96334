import type { Command, Option } from "../../src/cli/command.ts";

const spell = (name: string, { short, value }: Option) =>
  `\`${short ? `-${short}, ` : ""}--${name}${value ? ` ${value}` : ""}\``;
const anchor = (name: string) => `#${name.replaceAll(" ", "-")}`;

/** Padded, as the formatter has it. */
function tableOf(options: [string, Option][]): string {
  const [head, ...rows] = [
    ["Option", "Meaning"],
    ...options.map(([name, option]) => [spell(name, option), option.help]),
  ];
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column].length)));
  return [head, widths.map((width) => "-".repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`)
    .join("\n");
}

/** The text of docs/commands.md. */
export function commandReference(commands: Command[]): string {
  const { fetch, local } = commands.find(({ name }) => name === "status").options;

  const section = ({ name, args, summary, example, options = {} }: Command) => {
    const all = Object.entries(options);
    const own = all.filter(([, option]) => option !== fetch && option !== local);
    const shared = all.filter((entry) => !own.includes(entry)).map(([key]) => `[--${key}]`);
    return [
      `## ${name}`,
      `\`${["forgeline", name, args, ...shared].filter(Boolean).join(" ")}\``,
      `${summary}.`,
      own.length > 0 && tableOf(own),
      example !== `forgeline ${name}` && `\`\`\`sh\n${example}\n\`\`\``,
    ].filter(Boolean);
  };

  return `${[
    "# Commands",
    "<!-- Written from the CLI's own table. To renew it: npx vitest run test/manual --update -->",
    "Every command takes `--help` and `--json`. [The command line](cli.md) has a walk-through, the JSON and the exit codes.",
    commands.map(({ name }) => `[${name}](${anchor(name)})`).join(",\n"),
    "Many commands share two options, which choose [the copy of the state](cli.md#which-copy-of-the-state):",
    tableOf(Object.entries({ fetch, local })),
    ...commands.flatMap(section),
  ].join("\n\n")}\n`;
}
