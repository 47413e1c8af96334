/** Bundled apart and loaded by Node itself, since the CLI's chunks are plain scripts, which have no `import()`. */
export function importModule(url: string) {
  return import(url);
}
