import * as v from "valibot";
import { isError, type Parsed, type Problem } from "../core/problem.ts";
import { nearest, suggest } from "../core/suggest.ts";
import type { Document } from "./document.ts";
import { quote } from "./scalars.ts";
import type { Path } from "./syntax/yaml-data.ts";

export const MOST_PROBLEMS = 100;

/**
 * Holds a document's data, or the part of it `at` a path, to a schema. A schema's own message follows the key's name
 * ("must be ..."), unless it starts with a capital letter and so stands alone.
 */
export function check<S extends v.GenericSchema>(
  schema: S,
  document: Document,
  file: string,
  at: Path = [],
): Parsed<v.InferOutput<S>> {
  const input = at.reduce<unknown>((value, key) => (value as Record<string, unknown>)[key], document.data);
  const result = v.safeParse(schema, input, { message: plainWords });
  if (result.success) return { value: result.output, problems: [] };
  return conclude(
    undefined,
    result.issues.slice(0, MOST_PROBLEMS + 1).flatMap((issue) => problemsOf(issue, at, document, file)),
  );
}

/** An object that takes no other keys. Unlike `v.strictObject`, it reports each of them, with a suggestion. */
export function fields<const E extends v.ObjectEntries>(entries: E) {
  const known = Object.keys(entries);
  return v.pipe(
    v.looseObject(entries),
    v.rawCheck(({ dataset, addIssue }) => {
      if (typeof dataset.value !== "object" || dataset.value === null) return;
      const input = dataset.value as Record<string, unknown>;
      for (const [key, value] of Object.entries(input)) {
        if (known.includes(key)) continue;
        const path: [v.ObjectPathItem] = [{ type: "object", origin: "key", input, key, value }];
        addIssue({ message: `is not a known key. ${suggest(key, known)}`, path });
      }
    }),
  );
}

/** A value with two forms. Unlike `v.union`, it reports the problems of the one that was meant, and of no other. */
export function either<A extends v.GenericSchema, B extends v.GenericSchema>(
  isFirst: (typed: unknown) => boolean,
  first: A,
  second: B,
) {
  // The JSON Schemas are made from `forms`.
  return { ...v.lazy((typed) => (isFirst(typed) ? first : second)), forms: [first, second] };
}

export const isText = (typed: unknown) => typeof typed === "string";

/** Puts problems in the order of their lines, and withholds the value if any is an error. */
export function conclude<T>(value: T | undefined, problems: Problem[]): Parsed<T> {
  const errors = problems.filter(isError);
  const ranked = [...errors, ...problems.filter(({ severity }) => severity !== "error")];
  const shown = new Set(ranked.slice(0, MOST_PROBLEMS));
  const sorted = problems.filter((problem) => shown.has(problem)).sort((a, b) => a.line - b.line);
  const next = ranked[MOST_PROBLEMS];
  if (next) sorted.push({ ...next, message: `There are more than ${MOST_PROBLEMS} problems. Fix these first.` });
  return errors.length > 0 ? { problems: sorted } : { value, problems: sorted };
}

function problemsOf(issue: v.GenericIssue, parent: Path, document: Document, file: string): Problem[] {
  const path = [...parent, ...(issue.path ?? []).map(({ key }) => key as string | number)];
  // Of a union's options, the one that got inside the value is the one that was meant.
  const inner = issue.issues?.filter((option) => option.path) ?? [];
  if (inner.length > 0) return inner.flatMap((option) => problemsOf(option, path, document, file));

  const last = issue.path?.at(-1);
  const name = path.length > 0 ? quote(path.join(".")) : "The file";
  let line = document.lineOf(path);
  let message = /^\p{Lu}/u.test(issue.message) ? issue.message : `${name} ${issue.message}`;
  if (last?.type === "object" && issue.input === undefined) {
    const slip = nearest(last.key, Object.keys(last.input));
    message = `${name} is missing or empty. ${slip ? `Did you mean it where you wrote ${quote(slip)}?` : "Add it."}`;
    if (slip) line = document.lineOf([...path.slice(0, -1), slip]);
  }
  return [{ file, line, severity: "error", message }];
}

const SHAPES: Record<string, string> = { string: "text", Array: "a list", Object: 'a map of "key: value" lines' };

/** The words for a schema that brings none. */
function plainWords({ kind, expected, received, type }: v.BaseIssue<unknown>): string {
  if (expected === "never") return "is not a known key. Remove it.";
  const found = SHAPES[received] ?? received.slice(0, 60);
  if (kind === "schema") return `must be ${SHAPES[expected ?? ""] ?? expected}, not ${found}.`;
  return `cannot be ${found}: it fails the rule "${type.replaceAll("_", " ")}${expected ? ` ${expected}` : ""}".`;
}
