import { isUtf8 } from "node:buffer";
import { existsSync, lstatSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { commandFor } from "./choose-action.ts";
import type { ActionSource } from "./workflow-files.ts";

export const AGENTS_FILE = "AGENTS.md";

const [START, END] = ["<!-- forgeline:start -->", "<!-- forgeline:end -->"];
const NOTES = new RegExp(`${START}(?:(?!${START})[^])*?${END}(?:\\r?\\n)?`);

/** The lines that tell a coding agent where to learn about Forgeline. */
export function agentNotes(source: ActionSource): string {
  return `${START}

## Forgeline

This repository uses Forgeline. To drive it, run these from the root. A bot that Forgeline itself runs needs none.

\`\`\`sh
${commandFor(source)} skill list  # the guides and skills
${commandFor(source)} skill load step-mode  # read it before you walk a workflow
${commandFor(source)} shapes  # every bot, workflow, tool and project, with its file
\`\`\`

${END}
`;
}

/** The file that holds AGENTS.md's text, which is often a link. Nothing if it is elsewhere, or an edit would garble it. */
export function notesFile(root: string): string | undefined {
  const file = join(root, AGENTS_FILE);
  if (!lstatSync(file, { throwIfNoEntry: false })) return AGENTS_FILE;
  if (!statSync(file, { throwIfNoEntry: false })?.isFile() || !isUtf8(readFileSync(file))) return undefined;
  const path = relative(realpathSync(root), realpathSync(file));
  return path !== AGENTS_FILE && (path.startsWith("..") || !/\.md$/i.test(path)) ? undefined : path;
}

export function readNotes(root: string): string | undefined {
  return notesFile(root) && NOTES.exec(textOf(root))?.[0];
}

/** Puts the notes in place of the earlier ones, or else at the end. The rest stays byte for byte. */
export function writeNotes(root: string, notes: string): void {
  const text = textOf(root);
  const eol = /\r?\n/.exec(text)?.[0] ?? "\n";
  const own = notes.replaceAll("\n", eol);
  const gap = text === "" ? "" : text.endsWith("\n") ? eol : eol + eol;
  writeFileSync(join(root, AGENTS_FILE), NOTES.test(text) ? text.replace(NOTES, () => own) : text + gap + own);
}

export function removeNotes(root: string): void {
  const file = join(root, AGENTS_FILE);
  const rest = textOf(root).replace(new RegExp(`(?:(?<=\\n)\\r?\\n)?${NOTES.source}`), "");
  if (rest === "" && lstatSync(file).isFile()) rmSync(file);
  else writeFileSync(file, rest);
}

function textOf(root: string): string {
  const file = join(root, AGENTS_FILE);
  return existsSync(file) ? readFileSync(file, "utf8") : "";
}
