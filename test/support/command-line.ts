import { execFileSync } from "node:child_process";
import { readCommandLine } from "../../src/cli/read-command-line.ts";

/** The arguments that a shell passes on for a line that starts with "forgeline". */
export function wordsOf(line: string): string[] {
  if (!line.startsWith("forgeline ")) throw new Error(`This is no command of Forgeline's: ${line}`);
  const script = `forgeline() { printf '%s\\0' "$@"; }; ${line}`;
  return execFileSync("sh", ["-c", script], { encoding: "utf8" }).split("\0").slice(0, -1);
}

/** The name of the command that a line starts, or "help". It throws on a line that the CLI refuses. */
export function commandIn(line: string): string {
  const read = readCommandLine(wordsOf(line));
  return read.kind === "command" ? read.command.name : read.kind;
}
