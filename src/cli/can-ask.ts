import type { Invocation } from "./command.ts";

/** Whether a person is at the terminal, and has not asked for silence. */
export function canAsk({ options }: Invocation): boolean {
  return !options.yes && !options.json && process.stdin.isTTY === true && process.stdout.isTTY === true;
}
