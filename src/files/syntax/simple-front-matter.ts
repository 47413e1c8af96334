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

const FIRST = String.raw`(?!(?:null|Null|NULL)\b)[A-Za-z\d]`;
const WORD = String.raw`${FIRST}[\w./-]*`;
const SENTENCE = String.raw`${FIRST}(?:[\w .,;()/'?!-]|:(?=\w)){0,200}(?<! )`;
/** A short plain sentence or a list of words to each key, as in the records of which there are most. */
const FLAT = new RegExp(String.raw`^(?:${KEY} (?:${SENTENCE}|\[${WORD}(?:, ${WORD}){0,20}\])\n){1,20}$`);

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
  if (FLAT.test(front)) return readFlat(front);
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

function readFlat(front: string): Record<string, unknown> | undefined {
  const data: Record<string, unknown> = {};
  for (const line of front.slice(0, -1).split("\n")) {
    const [key = "", value = ""] = line.split(": ");
    if (Object.hasOwn(data, key)) return undefined;
    data[key] = value.startsWith("[") ? value.slice(1, -1).split(", ") : value;
  }
  return data;
}

function holdsNull(value: unknown): boolean {
  return value === null || (typeof value === "object" && Object.values(value).some(holdsNull));
}
