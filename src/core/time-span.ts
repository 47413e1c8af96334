import { DAY, MINUTE } from "./deadlines.ts";

const HOUR = 60 * MINUTE;

/** A length of time, in the largest unit that says enough. */
function describeSpan(ms: number): string {
  if (ms < MINUTE) return `${Math.max(0, Math.floor(ms / 1000))} s`;
  if (ms < 2 * HOUR) return `${Math.floor(ms / MINUTE)} min`;
  return ms < 2 * DAY ? `${Math.floor(ms / HOUR)} h` : `${Math.floor(ms / DAY)} days`;
}

export function spanBetween(from: string, to: string): string {
  return describeSpan(Date.parse(to) - Date.parse(from));
}

/** "5 min ago" or "in 3 h". */
export function relativeTime(time: string, now: string): string {
  const ms = Date.parse(time) - Date.parse(now);
  if (Math.abs(ms) < MINUTE) return ms > 0 ? "in under a minute" : "just now";
  return ms > 0 ? `in ${describeSpan(ms)}` : `${describeSpan(-ms)} ago`;
}
