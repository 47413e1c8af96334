import * as v from "valibot";
import { readTime } from "../core/deadlines.ts";
import { Failure } from "../core/failure.ts";
import { readDuration } from "../core/read-duration.ts";
import { suggest } from "../core/suggest.ts";

/** A user's value, short and on one line, for a message. */
export function quote(value: string): string {
  return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}...` : value);
}

/** A schema for a scalar that `read` understands. Its messages follow the key's name. */
export function scalar<T>(expected: string, read: (typed: string) => T | undefined, hint?: (typed: string) => string) {
  return v.pipe(
    v.string(`must be ${expected}, not a list or a map.`),
    v.rawTransform<string, T>(({ dataset, addIssue, NEVER }) => {
      const typed = dataset.value.trim();
      const value = read(typed);
      if (value !== undefined) return value;
      addIssue({ message: `cannot be ${quote(typed)}. ${hint?.(typed) ?? `Write ${expected}.`}` });
      return NEVER;
    }),
  );
}

export const text = v.string('must be text, not a list or a map. Put it in quotes if it starts with "[" or "{".');

/** `2_000_000` and `2,000,000` are plain, but `1,500` is one and a half in much of the world. */
function readNumber(typed: string): number | undefined {
  const digits = /^\d{1,3}((_\d{3})+|(,\d{3}){2,})$/.test(typed) ? typed.replace(/[_,]/g, "") : typed;
  const value = Number(digits);
  return /^(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(digits) && Number.isFinite(value) ? value : undefined;
}

export const count = scalar("a whole number in plain digits, such as 3", (typed) => {
  const value = readNumber(typed);
  return Number.isSafeInteger(value) && !/\.\d{3}$/.test(typed) ? value : undefined;
});

export const amount = scalar("a number that is not negative, such as 2.5, with no unit", readNumber);

export const flag = scalar("true or false", (typed) => {
  if (/^(true|yes|on)$/i.test(typed)) return true;
  return /^(false|no|off)$/i.test(typed) ? false : undefined;
});

/** In milliseconds. */
export const duration = scalar("a time with its unit, such as 90s, 30m or 1h30m", readDuration);

export const time = scalar("a time such as 2027-01-04T09:00:00Z", readTime);

/** Splits at commas, except inside brackets: `src/*.{ts,js}` and `Bash(a, b)` are one item each. */
function splitAtCommas(typed: string): string[] {
  const items = [""];
  let depth = 0;
  for (const character of typed) {
    if ("{(".includes(character)) depth++;
    else if ("})".includes(character) && depth > 0) depth--;
    if (depth === 0 && ",\n".includes(character)) items.push("");
    else items[items.length - 1] += character;
  }
  return items.map((item) => item.trim()).filter(Boolean);
}

export const MOST_ITEMS = 10_000;

export const list = v.pipe(
  v.union(
    [v.string(), v.array(v.string())],
    "must be a list of plain values, such as [a, b]. Quote any that holds a symbol.",
  ),
  v.transform((value) => (typeof value === "string" ? splitAtCommas(value) : value)),
  v.maxLength(MOST_ITEMS, "has more than 10,000 items. Shorten it."),
);

/** It reports the first wrong item only, since a short line can hold thousands. */
export function listWith<T>(item: v.GenericSchema<string, T>) {
  return v.pipe(list, v.config(v.array(item), { abortEarly: true }));
}

/** One of the options, whatever its letter case, and with spaces, hyphens and underscores alike. */
export function choice<const T extends string>(options: readonly T[]) {
  const fold = (word: string) => word.toLowerCase().replace(/[ _]/g, "-");
  const [input, read] = scalar(
    `one of ${options.join(", ")}`,
    (typed) => options.find((option) => fold(option) === fold(typed)),
    (typed) => suggest(typed, options),
  ).pipe;
  // Editors offer them, by way of the JSON Schemas.
  return v.pipe(input, v.metadata({ enum: options }), read);
}

export const positiveCount = v.pipe(count, v.minValue(1, "must be at least 1."));

/** A list of which every item fits the pattern. */
export function listOf(pattern: RegExp, expected: string) {
  return listWith(
    v.pipe(
      v.string(),
      v.regex(pattern, ({ input }) => `cannot be ${quote(input)}. Write ${expected}.`),
    ),
  );
}

/** A value that comes from no file, such as an option's. `name` starts the sentence that says what is wrong. */
export function readTyped<T>(name: string, schema: v.GenericSchema<string, T>, typed: string): T {
  const result = v.safeParse(schema, typed);
  if (!result.success) throw new Failure(`${name} ${result.issues[0].message}`);
  return result.output;
}
