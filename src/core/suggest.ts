import { closest, distance } from "fastest-levenshtein";

/** The known name that `typed` is most likely a slip for. */
export function nearest(typed: string, known: readonly string[]): string | undefined {
  if (known.length === 0 || typed.length > 100) return undefined;
  const best = closest(typed.toLowerCase(), known);
  return distance(typed.toLowerCase(), best.toLowerCase()) <= Math.max(2, best.length / 4) ? best : undefined;
}

/** A sentence that offers the nearest name, or lists the valid ones. */
export function suggest(typed: string, known: readonly string[]): string {
  const best = nearest(typed, known);
  if (best) return `Did you mean "${best}"?`;
  if (known.length === 0) return "There are none yet.";
  return `Use one of: ${known.slice(0, 20).join(", ")}${known.length > 20 ? ", ..." : "."}`;
}
