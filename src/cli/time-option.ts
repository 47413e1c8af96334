import { duration, readTyped } from "../files/scalars.ts";
import { type Invocation, textOption } from "./command.ts";

/** An option such as `--every 90s`, in milliseconds. */
export function timeOption(invocation: Invocation, name: string, otherwise: string): number {
  return readTyped(`--${name}`, duration, textOption(invocation, name) ?? otherwise);
}
