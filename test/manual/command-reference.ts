import type { Command, Option } from "../../src/cli/command.ts";

const spell = (name: string, { short, value }: Option) =>
  `\`${short ? `-${short}, ` : ""}--${name}${value ? ` ${value}` : ""}\``;
const anchor = (name: string) => `#${name.replaceAll(" ", "-")}`;

/** The text of docs/commands.md. */
export function commandReference(commands: Command[]): string {
  const { fetch, local } = commands.find(({ name }) => name === "status").options;
  const rows = (options: [string, Option][]) => [
    "| Option | Meaning |",
    "| --- | --- |",
    ...options.map(([name, option]) => `| ${spell(name, option)} | ${option.help} |`),
  ];

  const section = ({ name, args, summary, example, options = {} }: Command) => {
    const all = Object.entries(options);
    const own = all.filter(([, option]) => option !== fetch && option !== local);
    const shared = all.filter((entry) => !own.includes(entry)).map(([key]) => `[--${key}]`);
    return [
      `## ${name}`,
      `\`${["forgeline", name, args, ...shared].filter(Boolean).join(" ")}\``,
      `${summary}.`,
      own.length > 0 && rows(own).join("\n"),
      example !== `forgeline ${name}` && `\`\`\`sh\n${example}\n\`\`\``,
    ].filter(Boolean);
  };

  return `${[
    "# Commands",
    "<!-- Written from the CLI's own table. To renew it: npx vitest run test/docs.test.ts --update -->",
    "Every command takes `--help` and `--json`. [The command line](cli.md) has a walk-through, the JSON and the exit codes.",
    commands.map(({ name }) => `[${name}](${anchor(name)})`).join(",\n"),
    "Many commands share two options, which choose [the copy of the state](cli.md#which-copy-of-the-state):",
    rows(Object.entries({ fetch, local })).join("\n"),
    ...commands.flatMap(section),
  ].join("\n\n")}\n`;
}
