import { digest } from "../core/digest.ts";
import { Failure } from "../core/failure.ts";
import { overflowFile } from "../core/layout.ts";
import { indentConflictMarkers } from "../core/plain-text.ts";
import { readDocument } from "./document.ts";
import { MAX_FILE_BYTES } from "./syntax/split-document.ts";

/** What is left above it is room for the keys that cannot be cut, such as a claim. */
const ROOMY_BYTES = (MAX_FILE_BYTES / 4) * 3;
/** No text this short can reach a limit of the reader. */
const SURELY_READABLE = 20_000;
const CUTS = [100_000, 10_000, 1000, 300];

/** What a write puts into a record's file. A rewrite has only the keys that change, and mostly no body. */
interface Written {
  keys: Record<string, unknown>;
  body?: string;
}

/**
 * A record's text, which can be read again. If it grows too large, the longest texts that are being written are cut, and
 * each names a file in `overflow` that has all of it. A list is written whole, and other keys are left as they are.
 */
export function fitRecord(written: Written, render: (written: Written) => string) {
  const overflow = new Map<string, string>();
  let text = render(written);
  for (const most of CUTS) {
    if (text.length < SURELY_READABLE || Buffer.byteLength(text) <= ROOMY_BYTES) break;
    overflow.clear();
    text = render(cutTexts(written, most, overflow));
  }
  const [problem] = text.length < SURELY_READABLE ? [] : readDocument("", Buffer.from(text), TRUSTED).problems;
  if (problem) throw new Failure(`It has no room for what Forgeline must add. ${problem.message}`);
  return { text, overflow };
}

const TRUSTED = { trustBody: true };

/** A goal or a todo may quote a merge conflict, which the reader would take for one in the file itself. */
export function withConflictsQuoted(body: string): string {
  if (!body.includes("<<<<<<<")) return body;
  const isRefused = readDocument("", Buffer.from(`---\na: b\n---\n${body}`)).problems.length > 0;
  return isRefused ? indentConflictMarkers(body) : body;
}

function cutTexts<T>(value: T, most: number, overflow: Map<string, string>): T {
  if (Array.isArray(value)) return value.map((item) => cutTexts(item, most, overflow)) as T;
  if (typeof value === "object" && value !== null)
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, cutTexts(item, most, overflow)])) as T;
  if (typeof value !== "string" || value.length <= most) return value;
  const path = overflowFile(digest(value));
  overflow.set(path, `${value}\n`);
  const note = `\n\n[Cut. All of it is in ${path}, in the state folder.]`;
  return `${value.slice(0, most - note.length).toWellFormed()}${note}` as T;
}
