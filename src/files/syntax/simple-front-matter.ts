import matter from "gray-matter";
import { FAILSAFE_SCHEMA, load, nullCoreTag } from "js-yaml";
import { ISSUE_NUMBER } from "./parse-yaml.ts";

const KEY = "(?!null:)[a-z][a-z0-9_-]{0,60}:";
const VALUE = String.raw`(?:[\p{L}\p{N}][^\t\r\n]*|"[^"\\\r\n]*"|'[^'\r\n]*'|\[[\w ,./-]*\])`;
/** A block of text, whose lines are all indented past its key. */
const BLOCK = String.raw`\|-?(?:\n+\1(?: {2})+[^\s][^\t\r\n]*)+`;
const ENTRY = new RegExp(
  String.raw`((?: {2}){0,8})(?:${KEY}(?: +(?:${VALUE}|${BLOCK}))?|(?<= )- (?:${KEY}(?: ${VALUE})?|(?![^\n]*: )${VALUE}))\n`,
  "uy",
);

/** One word to a key, as in the records of which there are most. */
const WORDS = new RegExp(String.raw`^(?:${KEY} (?!(?:null|Null|NULL)\n)[A-Za-z\d][\w.:-]*(?<!:)\n){1,20}$`);

const schema = FAILSAFE_SCHEMA.withTags(nullCoreTag);

function refuseCode(): never {
  throw new Error("Front matter is never code.");
}

// gray-matter keeps no cache when it is given options.
const OPTIONS = { engines: { yaml: (text: string) => load(text, { schema }) as object, javascript: refuseCode } };

/**
 * Reads the common front matter several times faster than the full parser: simple keys, lists and blocks of text, with
 * no anchor, tag or line of comment. Anything else, broken YAML included, gives undefined and is left to that parser.
 */
export function readSimpleFrontMatter(front: string): Record<string, unknown> | undefined {
  if (front.length > 100_000 || front.startsWith(" ")) return undefined;
  if (WORDS.test(front)) {
    const pairs = front.split("\n").slice(0, -1);
    const data = Object.fromEntries(pairs.map((line) => line.split(": ")));
    return Object.keys(data).length === pairs.length ? data : undefined;
  }
  // gray-matter takes quadratic time over a long run of white space.
  if (/\s{64}/.test(front) || ISSUE_NUMBER.test(front)) return undefined;
  ENTRY.lastIndex = 0;
  while (ENTRY.lastIndex < front.length) if (!ENTRY.test(front)) return undefined;
  try {
    const entries = Object.entries(matter(`---\n${front}---`, OPTIONS).data).filter(([, value]) => value !== null);
    return entries.some(([, value]) => holdsNull(value)) ? undefined : Object.fromEntries(entries);
  } catch {
    return undefined;
  }
}

function holdsNull(value: unknown): boolean {
  return value === null || (typeof value === "object" && Object.values(value).some(holdsNull));
}
