import { Failure } from "../core/failure.ts";
import { type Invocation, textOption } from "./command.ts";

export function countOption(invocation: Invocation, name: string): number | undefined {
  const typed = textOption(invocation, name);
  if (typed === undefined) return undefined;
  if (/^\d+$/.test(typed)) return Number(typed);
  throw new Failure(`--${name} must be a whole number, not "${typed}".`);
}
