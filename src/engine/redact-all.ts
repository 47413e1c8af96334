import type { SecretFilter } from "../secrets/secret-filter.ts";

/** Shorter texts are ids and single words, which no key fits in. */
const SHORTEST_KEY = 8;

/** Plain data with the secrets taken out of every text in it. All that reaches the state comes through here. */
export async function redactAll<T>(filter: SecretFilter, value: T): Promise<T> {
  if (typeof value === "string") return (value.length < SHORTEST_KEY ? value : await filter.redact(value)) as T;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return (await Promise.all(value.map((item) => redactAll(filter, item)))) as T;
  const entries = Object.entries(value).map(async ([key, item]) => [key, await redactAll(filter, item)]);
  return Object.fromEntries(await Promise.all(entries));
}
