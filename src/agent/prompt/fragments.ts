import { posix } from "node:path";
import * as v from "valibot";
import { Failure } from "../../core/failure.ts";
import { check } from "../../files/check.ts";
import { readDocument } from "../../files/document.ts";
import { list, quote } from "../../files/scalars.ts";

const MAX_DEPTH = 3;
export const MOST_FRAGMENTS = 100;

/** The fragments that a bot's role brings, each of which a file of its name replaces. */
export const SECTIONS = ["SUBAGENT", "SUBAGENTS", "TOOLS", "SKILLS"] as const;
export type Section = (typeof SECTIONS)[number];
export const sectionFile = (home: string, section: Section) => `${home}/prompts/${section}.md`;

export type ReadDefinition = (path: string) => Promise<Buffer | undefined>;

/** A bot or a fragment. */
export interface Piece {
  file: string;
  prompt: string;
  include: string[];
}

const schema = v.object({ include: v.optional(list, []) });

export async function readFragment(file: string, read: ReadDefinition): Promise<Piece | undefined> {
  const bytes = await read(file);
  if (!bytes) return undefined;
  const { value: document, problems: unreadable } = readDocument(file, bytes);
  const { value, problems } = document ? check(schema, document, file) : { value: undefined, problems: unreadable };
  if (!document || !value) throw new Failure(`The fragment ${file} has errors.`, { findings: problems });
  return { file, prompt: document.body.trim(), include: value.include };
}

/** The piece, after all that it includes. A fragment that is reached twice is there twice. */
export async function withIncludes(
  piece: Piece,
  home: string,
  read: ReadDefinition,
  above: string[] = [],
): Promise<Piece[]> {
  const folder = `${home}/prompts`;
  const chain = [...above, piece.file];
  const pieces: Piece[] = [];
  for (const name of new Set(piece.include)) {
    const refuse = async (message: string) => {
      const document = readDocument(piece.file, (await read(piece.file)) ?? new Uint8Array()).value;
      const line = document?.lineOf(["include"]) ?? 1;
      return new Failure(`${piece.file}: ${message}`, {
        findings: [{ file: piece.file, line, severity: "error", message }],
      });
    };
    const inside = name.startsWith(`${folder}/`) ? name.slice(folder.length + 1) : name.replace(/^prompts\//, "");
    const file = posix.join(folder, inside.replace(/(\.md)?$/, ".md"));
    const route = [...chain, file].join(" > ");
    if (!file.startsWith(`${folder}/`)) {
      throw await refuse(`${quote(name)} is outside ${folder}/. Move the fragment there.`);
    }
    if (chain.includes(file)) throw await refuse(`The includes form a cycle: ${route}. Remove one of them.`);
    if (chain.length > MAX_DEPTH) {
      throw await refuse(`The includes go more than ${MAX_DEPTH} levels deep: ${route}. Include it higher up.`);
    }
    const fragment = await readFragment(file, read);
    if (!fragment) throw await refuse(`The fragment ${file} does not exist. Add it, or remove it from "include".`);
    pieces.push(...(await withIncludes(fragment, home, read, chain)));
    if (pieces.length > MOST_FRAGMENTS) {
      throw await refuse(`The includes come to more than ${MOST_FRAGMENTS} fragments. Join some of them.`);
    }
  }
  return [...pieces, piece];
}
