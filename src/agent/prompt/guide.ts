import { Failure } from "../../core/failure.ts";
import { Flaw } from "../../files/syntax/flaw.ts";
import { decode } from "../../files/syntax/split-document.ts";
import { textOf } from "../../files/text-of.ts";
import type { ReadDefinition } from "./fragments.ts";
import type { Guide } from "./system-prompt.ts";

const GUIDES = ["AGENTS.md", "CLAUDE.md"];

/** The first of them that exists. Instructions that arrive garbled would be ignored in silence, so they are refused. */
export async function readGuide(read: ReadDefinition): Promise<Guide | undefined> {
  const found = await Promise.all(GUIDES.map(async (file) => ({ file, bytes: await read(file) })));
  const { file, bytes } = found.find((guide) => guide.bytes) ?? {};
  if (!file || !bytes) return undefined;
  try {
    decode(bytes);
  } catch (error) {
    if (!(error instanceof Flaw)) throw error;
    const { line, message } = error;
    throw new Failure(`${file}: ${message}`, { findings: [{ file, line, severity: "error", message }] });
  }
  return { file, text: textOf(bytes) };
}
