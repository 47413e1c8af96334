import { Cron } from "croner";
import { counted } from "../counted.ts";
import { DAY, MINUTE } from "../deadlines.ts";
import { messageOf } from "../failure.ts";
import { readDuration } from "../read-duration.ts";
import type { Clock } from "../records.ts";
import { firstWhere, instantOf, wallTimeAt } from "./wall-clock.ts";

/** Missed slots are counted up to here. */
export const MOST_MISSED = 99;

const EXAMPLES = 'Write five fields, such as "0 9 * * 1-5" for 09:00 on weekdays, or "@daily" or "@every 1h30m".';

const NICKNAMES = new Map([
  ["@hourly", "0 * * * *"],
  ["@daily", "0 0 * * *"],
  ["@weekly", "0 0 * * 0"],
  ["@monthly", "0 0 1 * *"],
  ["@yearly", "0 0 1 1 *"],
]);

// The library also takes L, W, # and ?, which mean different things in different crons.
const FIELD = /^([\d*,/-]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)+$/;

const ALWAYS = ["*", "*", "*", "*", "*"];

type Pattern = { kind: "every"; ms: number } | { kind: "fields"; fields: string } | { kind: "wrong"; why: string };

const patterns = new Map<string, Pattern>();
const crons = new Map<string, Cron>();

function cronOf(fields: string): Cron {
  // The library sees only wall times, as its own handling of daylight saving skips and doubles runs.
  const cron = crons.get(fields) ?? new Cron(fields, { utcOffset: 0 });
  crons.set(fields, cron);
  return cron;
}

function patternOf(expression: string): Pattern {
  const pattern = patterns.get(expression) ?? readPattern(expression.toLowerCase().trim());
  patterns.set(expression, pattern);
  return pattern;
}

function readPattern(expression: string): Pattern {
  const wrong = (why: string) => ({ kind: "wrong", why }) as const;
  if (expression.length > 400) return wrong("It is longer than 400 characters.");
  if (expression.startsWith("@every")) {
    const ms = readDuration(expression.slice("@every".length).trim());
    if (ms === undefined) return wrong("@every needs a time with its unit.");
    return ms >= MINUTE && ms <= 366 * DAY ? { kind: "every", ms } : wrong("@every goes from 1m to 366d.");
  }
  const fields = (NICKNAMES.get(expression) ?? expression).split(/\s+/);
  if (fields[0]?.startsWith("@")) return wrong(`The names are ${[...NICKNAMES.keys()].join(", ")} and @every.`);
  if (fields.length !== 5) return wrong(`It has ${counted(fields.length, "field")}.`);
  const odd = fields.findIndex((field) => !FIELD.test(field));
  if (odd >= 0) return wrong(`Field ${odd + 1} may hold only numbers, three-letter names, and * , - /.`);
  try {
    // Every tick checks every expression, and many expressions have few distinct fields between them.
    for (const [index, field] of fields.entries()) cronOf(ALWAYS.with(index, field).join(" "));
    const all = fields.join(" ");
    const hasDay = !/^0*3[01]/.test(fields[2] ?? "") || cronOf(all).nextRun(new Date(0));
    return hasDay ? { kind: "fields", fields: all } : wrong("It can never fire: those months have no such day.");
  } catch (error) {
    return wrong(messageOf(error).replace(/^CronPattern: (.)(.*?)\.?$/, (_, a, b) => `${a.toUpperCase()}${b}.`));
  }
}

/** Why an expression is refused, and what to write instead. */
export function cronProblem(expression: string): string | undefined {
  const pattern = patternOf(expression);
  return pattern.kind === "wrong" ? `${pattern.why} ${EXAMPLES}` : undefined;
}

/** The first slot after a time. `@every` counts from that time. */
export function slotAfter({ cron, timezone }: Clock, after: number): number {
  const pattern = patternOf(cron);
  if (pattern.kind === "wrong") throw new Error(pattern.why);
  if (pattern.kind === "every") return Math.floor((after + pattern.ms) / 1000) * 1000;
  let wall = wallTimeAt(after, timezone);
  for (;;) {
    wall = Number(cronOf(pattern.fields).nextRun(new Date(wall)) ?? Number.NaN);
    const slot = instantOf(wall, timezone);
    // While the clocks repeat an hour, its slots have already passed.
    if (!(slot <= after)) return slot;
  }
}

/** The latest slot up to `now`, and how many before it were missed. `first` is the earliest that has not run. */
export function latestSlot(clock: Clock, first: number, now: number): { slot: number; missed: number } {
  const pattern = patternOf(clock.cron);
  if (pattern.kind === "every") {
    const step = slotAfter(clock, 0);
    const missed = Math.floor((now - first) / step);
    return { slot: first + missed * step, missed: Math.min(missed, MOST_MISSED) };
  }
  let slot = first;
  for (let missed = 0; missed < MOST_MISSED; missed++) {
    const next = slotAfter(clock, slot);
    if (next > now) return { slot, missed };
    slot = next;
  }
  return { slot: firstWhere(slot - 1, now, (time) => slotAfter(clock, time) > now), missed: MOST_MISSED };
}

/** The shortest time between two slots, daylight saving aside. */
export function shortestGapMs(cron: string): number {
  let shortest = Infinity;
  let slot = slotAfter({ cron, timezone: "UTC" }, 0);
  for (let count = 0; count < 100; count++) {
    const next = slotAfter({ cron, timezone: "UTC" }, slot);
    [shortest, slot] = [Math.min(shortest, next - slot), next];
  }
  return shortest;
}
