import { readCommandLine } from "../../src/cli/read-command-line.ts";

/** The words that a shell makes of a line with quotes and no expansions. */
export function wordsOf(line: string): string[] {
  const words = line.match(/(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\])+/g) ?? [];
  return words.map((word) => word.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, "$1$2$3"));
}

/** The name of the command that a line starts, or "help". It throws on a line that the CLI refuses. */
export function commandIn(line: string): string {
  const [program, ...words] = wordsOf(line);
  if (program !== "forgeline") throw new Error(`Not a Forgeline command: ${line}`);
  const read = readCommandLine(words);
  return read.kind === "command" ? read.command.name : read.kind;
}
