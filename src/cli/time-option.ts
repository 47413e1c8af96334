import * as v from "valibot";
import { Failure } from "../core/failure.ts";
import { duration } from "../files/scalars.ts";
import { type Invocation, textOption } from "./command.ts";

/** An option such as `--every 90s`, in milliseconds. */
export function timeOption(invocation: Invocation, name: string, otherwise: string): number {
  const time = v.safeParse(duration, textOption(invocation, name) ?? otherwise);
  if (!time.success) throw new Failure(`--${name} ${time.issues[0].message}`);
  return time.output;
}
