import { isDeepStrictEqual } from "node:util";
import { isCollection, isMap, isPair, type ParsedNode } from "yaml";
import { Failure } from "../core/failure.ts";
import { Flaw, lineAt } from "./syntax/flaw.ts";
import { parseYaml, type Tree } from "./syntax/parse-yaml.ts";
import { render } from "./syntax/render-yaml.ts";
import { readSimpleFrontMatter } from "./syntax/simple-front-matter.ts";
import { decode, splitDocument } from "./syntax/split-document.ts";
import { dataOf } from "./syntax/yaml-data.ts";

/** A new file. The final newline is added here, and reading takes it off again. */
export function writeDocument(data: Record<string, unknown>, body: string): string {
  const front = Object.entries(data).map(([key, value]) => (isAbsent(value) ? "" : render(key, value, "block")));
  return `---\n${front.join("")}---\n${body && `${body.replace(/\r\n?/g, "\n")}\n`}`;
}

/** Sets top-level keys of the front matter, or removes those that are undefined. Every other byte stays. */
export function editDocument(bytes: Uint8Array, edits: Record<string, unknown>): string {
  try {
    const text = decode(bytes);
    if (text.includes("\r") && !text.includes("\n"))
      return editDocument(Buffer.from(text.replaceAll("\r", "\n")), edits).replaceAll("\n", "\r");
    const { open, front, close, body } = splitDocument(text);
    const stray = (open + front).search(/\r(?!\n)/);
    if (stray >= 0)
      throw new Flaw(lineAt(text, stray), "This line ends in a lone CR. Save the file with one kind of line end.");
    const place = { eol: /\r?\n/.exec(text)?.[0] ?? "\n", firstLine: lineAt(open, open.length) };
    const edited = (place.eol === "\n" ? setSimpleKeys(front, edits) : undefined) ?? setKeys(front, edits, place);
    if (close || !edited) return open + edited + close + body;
    return `${open}---${place.eol}${edited}---${place.eol}${body}`;
  } catch (error) {
    if (!(error instanceof Flaw)) throw error;
    const findings = [{ file: "", line: error.line, severity: "error" as const, message: error.message }];
    throw new Failure(`Cannot edit the file, at line ${error.line}: ${error.message}`, { findings });
  }
}

/** In simple front matter each key's lines stand alone, so they can be swapped with no check on the others. */
function setSimpleKeys(front: string, edits: Record<string, unknown>): string | undefined {
  const data = readSimpleFrontMatter(front);
  if (!data) return undefined;
  const entries = new Map(front.split(/(?<=\n)(?=\S)/).map((entry) => [entry.slice(0, entry.indexOf(":")), entry]));
  for (const [key, value] of Object.entries(edits)) {
    if (key !== key.toLowerCase() || entries.get(key)?.includes(" #")) return undefined;
    if (isAbsent(value)) entries.delete(key);
    else if (!isSame(data[key], value)) entries.set(key, render(key, value, "block"));
  }
  return [...entries.values()].join("");
}

/** Whether `value` would read back as `old`, in which every scalar is text. */
function isSame(old: unknown, value: unknown): boolean {
  if (typeof value !== "object") return old === String(value);
  const members = Object.entries(value as object).filter(([, member]) => !isAbsent(member));
  if (typeof old !== "object" || !old || Array.isArray(old) !== Array.isArray(value)) return false;
  const had = new Map(Object.entries(old));
  return had.size === members.length && members.every(([key, member]) => isSame(had.get(key), member));
}

/** Checking one edit parses the text that the next one starts from. */
interface Front {
  source: string;
  tree: Tree;
  data: Record<string, unknown>;
}

function parseFront(source: string, firstLine: number): Front {
  const tree = parseYaml(source, firstLine);
  return { source, tree, data: dataOf(tree) };
}

interface Place {
  eol: string;
  firstLine: number;
}

function setKeys(front: string, edits: Record<string, unknown>, place: Place): string {
  let edited: Front | undefined;
  for (const [key, value] of Object.entries(edits)) {
    edited = setKey(edited ?? parseFront(front, place.firstLine), key, value, place);
  }
  return edited?.source ?? front;
}

function setKey(before: Front, key: string, value: unknown, place: Place): Front {
  const { source: front, tree, data } = before;
  const name = key.toLowerCase();
  const { [name]: old, ...others } = data;
  const wanted = isAbsent(value) ? {} : dataOf(parseYaml(render(key, value, "quoted"), 1));
  if (!isAbsent(value) && isDeepStrictEqual(old, wanted[name])) return before;

  const pairs = isMap(tree.root) ? tree.root.items : [];
  const pair = pairs.find((item) => String(item.key).toLowerCase() === name);
  const lineStart = (offset: number) => front.slice(0, offset).lastIndexOf("\n") + 1;
  const indent = " ".repeat(pairs[0] ? pairs[0].key.range[0] - lineStart(pairs[0].key.range[0]) : 0);
  let [start, end, comment] = [front.length, front.length, ""];
  if (pair) {
    const valueEnd = front.slice(0, endOf(pair.value ?? pair.key)).trimEnd().length;
    start = lineStart(pair.key.range[0]);
    end = front.indexOf("\n", valueEnd) + 1;
    const heading = /^[^:\n]*:(?: +[|>][\d+-]*)?([ \t]+#[^\r\n]*)/.exec(front.slice(start, end));
    comment = heading?.[1] ?? /^[ \t]+#[^\r\n]*/.exec(front.slice(valueEnd, end))?.[0] ?? "";
  }

  // A block of text swallows an indented comment that follows it, which a quoted text does not.
  for (const style of ["block", "quoted"] as const) {
    const rendered = isAbsent(value) ? "" : render(pair ? String(pair.key) : key, value, style);
    const lines = rendered.split("\n").slice(0, -1);
    const entry = lines.map((line, index) => (line && indent + line) + (index === 0 ? comment : "") + place.eol);
    const edited = front.slice(0, start) + entry.join("") + front.slice(end);
    const after = parseIfValid(edited, place.firstLine);
    if (after && isDeepStrictEqual(after.data, { ...others, ...wanted })) return after;
  }
  throw new Flaw(tree.lineAt(start), `Changing "${key}" would change other keys. Write it as a plain "${key}: value".`);
}

function parseIfValid(source: string, firstLine: number): Front | undefined {
  try {
    return parseFront(source, firstLine);
  } catch (error) {
    if (error instanceof Flaw) return undefined;
    throw error;
  }
}

/** A block collection's own range takes in the comments after it, so its end is that of its last value. */
function endOf(node: ParsedNode): number {
  const last = isCollection(node) && !node.flow ? node.items.at(-1) : undefined;
  if (!last) return node.range[1];
  return endOf((isPair(last) ? (last.value ?? last.key) : last) as ParsedNode);
}

function isAbsent(value: unknown): boolean {
  return value === undefined || value === null;
}
