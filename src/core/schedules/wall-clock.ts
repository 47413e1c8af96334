import { DAY } from "../deadlines.ts";

// A wall time is what a zone's clocks show, held as the instant at which UTC's clocks show the same.

const formats = new Map<string, Intl.DateTimeFormat>();

function formatOf(timeZone: string): Intl.DateTimeFormat {
  const format = formats.get(timeZone) ?? new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  formats.set(timeZone, format);
  return format;
}

/** An abbreviation such as CST names several zones, and only some versions of Node know an offset such as +02:00. */
export function isTimeZone(name: string): boolean {
  if (name === "UTC") return true;
  try {
    return /^(utc|gmt)$|\//i.test(name) && formatOf(name) !== undefined;
  } catch {
    return false;
  }
}

function offsetAt(instant: number, zone: string): number {
  if (zone === "UTC") return 0;
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(formatOf(zone).format(instant)) ?? [];
  return (sign === "-" ? -1 : 1) * (+hours * 60 + +minutes) * 60_000;
}

export function wallTimeAt(instant: number, zone: string): number {
  return instant + offsetAt(instant, zone);
}

/** The first instant at which the clocks show this time or, where they jump over it, a later one. */
export function instantOf(wall: number, zone: string): number {
  const [before, after] = [wall - offsetAt(wall - 2 * DAY, zone), wall - offsetAt(wall + 2 * DAY, zone)];
  if (before === after || wallTimeAt(before, zone) === wall) return before;
  if (wallTimeAt(after, zone) === wall) return after;
  return firstWhere(after, before, (instant) => wallTimeAt(instant, zone) > wall);
}

/** The first millisecond after `low` from which the test holds. It must hold at `high`. */
export function firstWhere(low: number, high: number, holds: (instant: number) => boolean): number {
  if (high - low <= 1) return high;
  const middle = Math.floor((low + high) / 2);
  return holds(middle) ? firstWhere(low, middle, holds) : firstWhere(middle, high, holds);
}
