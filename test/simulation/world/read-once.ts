import { readFile as read } from "../../../src/files/read-file.ts";

const MOST_KEPT = 5000;
const parsed = new Map<string, ReturnType<typeof read>>();

/** The product's reader, with one cache for all runners: each would otherwise parse the same texts again. */
export function readFile(...[kind, path, bytes]: Parameters<typeof read>) {
  const key = `${path} ${bytes}`;
  if (parsed.size > MOST_KEPT) parsed.clear();
  const result = parsed.get(key) ?? read(kind, path, bytes);
  parsed.set(key, result);
  return result;
}
