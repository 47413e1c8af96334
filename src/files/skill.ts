import { basename, dirname } from "node:path/posix";
import * as v from "valibot";
import type { Skill } from "../core/definitions.ts";
import type { Parsed } from "../core/problem.ts";
import { check } from "./check.ts";
import { readDocument } from "./document.ts";
import { text } from "./scalars.ts";

/** Other keys are ignored, `allowed-tools` among them: a skill grants nothing. */
const schema = v.object({ name: v.optional(text, ""), description: v.optional(text, "") });

export function readSkill(file: string, bytes: Uint8Array): Parsed<Skill> {
  const document = readDocument(file, bytes, { trustBody: true });
  if (!document.value) return { problems: document.problems };
  const { value, problems } = check(schema, document.value, file);
  if (!value) return { problems };
  const id = basename(dirname(file));
  const description = value.description.trim();
  if (!description) {
    const message = 'The skill has no "description", so bots cannot tell when to load it. Add one.';
    problems.push({ file, line: 1, severity: "warning", message });
  }
  return { value: { id, file, name: value.name.trim() || id, description }, problems };
}
