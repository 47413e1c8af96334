import { Buffer, isUtf8 } from "node:buffer";
import { Flaw, lineAt } from "./flaw.ts";

export const MAX_FILE_BYTES = 1024 * 1024;

/** The file's text, with its byte-order mark and line ends as they are. */
export function decode(bytes: Uint8Array): string {
  if (bytes.length > MAX_FILE_BYTES) {
    throw new Flaw(1, "The file is larger than the limit of 1 MiB. Move the bulk to another file and refer to it.");
  }
  const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();
  // UTF-16 with no byte-order mark can pass for UTF-8 in which every other character is NUL.
  if (isUtf8(bytes) && !bytes.subarray(0, 2).includes(0)) return text;
  throw new Flaw(
    lineAt(text, Math.max(0, text.indexOf("\uFFFD"))),
    "The file is not UTF-8 text. Save it again as UTF-8.",
  );
}

/** Joined in this order, the parts are the file. Without front matter, `open` is at most a byte-order mark. */
export interface Parts {
  open: string;
  front: string;
  close: string;
  body: string;
}

export function splitDocument(text: string): Parts {
  const [open, tag] = /^\s*---(?!-)([^\n]*)\n?/.exec(text) ?? [];
  if (open === undefined) {
    const mark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
    return { open: mark, front: "", close: "", body: text.slice(mark.length) };
  }
  const refuse = (message: string) => new Flaw(lineAt(text, open.indexOf("---")), message);
  if (tag?.trim()) throw refuse('Front matter is YAML only. Open it with a line that holds "---" and nothing else.');
  const rest = text.slice(open.length);
  const close = /(?<=^|\n)-{3,}[ \t]*(?:\r?\n|$)/.exec(rest);
  if (!close) throw refuse('The front matter is never closed. Add a line that holds "---" after its last key.');
  return { open, front: rest.slice(0, close.index), close: close[0], body: rest.slice(close.index + close[0].length) };
}
