import { BOTS_FOLDER } from "../core/layout.ts";

/** Whether an agent file is another product's, from a folder that the settings list. */
export function isForeign(file: string): boolean {
  return !file.startsWith(`${BOTS_FOLDER}/`);
}

/** A folder in bots/ is a group. Elsewhere the file's name is all that counts. */
export function botIdOf(file: string): string {
  const start = isForeign(file) ? file.lastIndexOf("/") : BOTS_FOLDER.length;
  return file.slice(start + 1).replace(/(\.agent)?\.md$/, "");
}
