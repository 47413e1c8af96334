import * as v from "valibot";
import { Failure } from "../../core/failure.ts";
import { describeProblem } from "../../core/problem.ts";
import { check } from "../../files/check.ts";
import { readYaml } from "../../files/document.ts";

/** What an entry of a script is matched against. */
export interface ScriptedJob {
  bot: string;
  node?: string;
  /** The nth visit of that node, from 1. */
  visit: number;
  attempt: number;
}

const words = v.optional(v.string());
const ordinal = v.optional(v.pipe(v.string(), v.regex(/^[1-9]\d*$/, "must be a whole number from 1")));

const Turn = v.pipe(
  v.strictObject({ tool: words, input: v.optional(v.record(v.string(), v.unknown())), text: words }),
  v.check(({ tool, text }) => tool !== undefined || text !== undefined, 'needs a "tool" or a "text"'),
);

const Entry = v.strictObject({
  bot: words,
  node: words,
  visit: ordinal,
  attempt: ordinal,
  prompt_includes: words,
  turns: v.array(Turn),
});

export type ScriptedTurn = v.InferOutput<typeof Turn>;
export type ScriptEntry = v.InferOutput<typeof Entry>;

export function readScript(file: string, bytes: Uint8Array | undefined): ScriptEntry[] {
  if (!bytes) throw new Failure(`The script ${file} does not exist. Commit it, or correct "model: scripted:${file}".`);
  const document = readYaml(file, bytes);
  const script = document.value && check(v.strictObject({ jobs: v.array(Entry) }), document.value, file);
  if (script?.value) return script.value.jobs;
  const findings = [...document.problems, ...(script?.problems ?? [])];
  throw new Failure(findings.map(describeProblem).join("\n"), { findings });
}
