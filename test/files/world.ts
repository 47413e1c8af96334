import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Parsed } from "../../src/core/problem.ts";

export const bytes = (text: string) => Buffer.from(text);

/** Each problem as `line: message`, with warnings marked. */
export const said = ({ problems }: Parsed<unknown>) =>
  problems.map(({ line, severity, message }) => `${line}: ${severity === "warning" ? "warning: " : ""}${message}`);

/** Other products' files are not ours to ship. They are read from this folder, where it exists. */
export const CORPUS = process.env.FORGELINE_CORPUS ?? join(import.meta.dirname, "../../../shared/corpus");

export function corpus(name: string) {
  const folder = join(CORPUS, name);
  return existsSync(folder)
    ? readdirSync(folder).map((file) => ({ file, content: readFileSync(join(folder, file)) }))
    : [];
}
