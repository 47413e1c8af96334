/** Whether an agent file is another product's, from a folder that the settings list. */
export function isForeign(file: string, home: string): boolean {
  return !file.startsWith(`${home}/`);
}

/** A folder among the definitions is a group. Elsewhere the file's name is all that counts. */
export function botIdOf(file: string, home: string): string {
  const start = isForeign(file, home) ? file.lastIndexOf("/") : home.length;
  return file.slice(start + 1).replace(/(\.agent)?\.md$/, "");
}
