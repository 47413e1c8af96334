import type { Definitions } from "../definitions.ts";
import type { Job } from "../records.ts";
import { chanceOfRise } from "./rank-test.ts";
import { type Sample, samplesOf } from "./samples.ts";
import { readStamp, stampOf } from "./stamp.ts";

/** Jobs on each side, for one bot. */
export const FEWEST_JOBS = 5;
const MOST_JOBS = 50;
/** How often a check may say "worse" by chance, over all its bots and measures together. */
const FALSE_ALARMS = 0.05;

/** `unclear` looks worse, by no more than chance may give. */
export type Verdict = "worse" | "unclear" | "too-few" | "no-worse";
const GRAVEST_FIRST: Verdict[] = ["worse", "unclear", "too-few", "no-worse"];

export interface Measure {
  name: "failures" | "rework" | "cost" | "time";
  /** A share is the part of the jobs, and the others are medians. */
  unit: "share" | "usd" | "tokens" | "seconds";
  before: { value: number; of: number };
  after: { value: number; of: number };
  /** How often chance alone gives such a rise. Only a rise that matters has it. */
  p?: number;
  verdict: Exclude<Verdict, "too-few">;
}

export interface BotHealth {
  id: string;
  verdict: Verdict;
  /** Its own file is part of the change. */
  edited: boolean;
  jobs: { before: number; after: number };
  measures: Measure[];
  new_errors: { error: string; job: string; count: number }[];
  /** Its newest job that went wrong since. */
  look_at?: string;
}

export interface Health {
  verdict: Verdict;
  /** When the last job under other definitions started. With none, no change is on record. */
  changed_after?: string;
  bots: BotHealth[];
}

/** Compares each bot's jobs under today's definitions with as many from before. */
export function compareJobs(jobs: Job[], definitions: Definitions): Health {
  const all = samplesOf(jobs);
  const change = all.findIndex(({ job }) => readStamp(job.definitions).all !== definitions.digest);
  if (change < 0) return { verdict: "too-few", bots: [] };

  const sides = [...definitions.bots.keys()].flatMap((id) => {
    const isOwn = ({ job }: Sample) => job.bot === id;
    const after = all.slice(0, change).filter(isOwn).slice(0, MOST_JOBS);
    // After an edit is undone, older jobs under today's definitions are no contrast.
    const earlier = all
      .slice(change)
      .filter((sample) => isOwn(sample) && readStamp(sample.job.definitions).all !== definitions.digest);
    const last = readStamp(earlier[0]?.job.definitions).own;
    const edited = last !== undefined && last !== readStamp(stampOf(definitions, id)).own;
    const before = earlier.slice(0, after.length);
    return after.length > 0 || edited ? [{ id, edited, earlier, before, after, series: seriesOf(before, after) }] : [];
  });
  const threshold = FALSE_ALARMS / sides.flatMap(({ series }) => series).length;

  const bots = sides.map(({ id, edited, earlier, before, after, series }): BotHealth => {
    const measures = series.map((each) => measure(each, threshold));
    const new_errors = newErrors(earlier, after);
    const verdict = gravest([
      ...measures.map((each) => each.verdict),
      new_errors.length > 0 ? "unclear" : "no-worse",
      before.length < FEWEST_JOBS ? "too-few" : "no-worse",
    ]);
    const look_at = after.find(({ failed, redone }) => failed || redone)?.job.id;
    return { id, verdict, edited, jobs: { before: before.length, after: after.length }, measures, new_errors, look_at };
  });
  // A bot that seldom runs, and was not edited, does not hold up a pass.
  const deciding = bots.filter(({ verdict, edited }) => verdict !== "too-few" || edited).map(({ verdict }) => verdict);
  return { verdict: gravest(deciding), changed_after: all[change]?.job.started, bots };
}

function gravest(verdicts: Verdict[]): Verdict {
  return GRAVEST_FIRST.find((verdict) => verdicts.includes(verdict)) ?? "too-few";
}

type Series = Pick<Measure, "name" | "unit"> & Record<"before" | "after", number[]>;

function seriesOf(before: Sample[], after: Sample[]): Series[] {
  const series = (name: Series["name"], unit: Series["unit"], of: (sample: Sample) => number | boolean | undefined) => {
    const values = (samples: Sample[]) => samples.flatMap((sample) => of(sample) ?? []).map(Number);
    return { name, unit, before: values(before), after: values(after) };
  };
  const unit = [...before, ...after].some(({ cost }) => cost.unpriced > 0) ? "tokens" : "usd";
  return [
    series("failures", "share", ({ failed }) => failed),
    series("rework", "share", ({ redone }) => redone),
    // A job that fails early is cheap and quick, which would make its repair look like a step back.
    series("cost", unit, ({ failed, cost }) => (failed ? undefined : cost[unit])),
    series("time", "seconds", ({ failed, seconds }) => (failed ? undefined : seconds)),
  ].filter((each) => each.before.length > 0 && each.after.length > 0);
}

function measure({ name, unit, ...values }: Series, threshold: number): Measure {
  const sum = (numbers: number[]) => ({ value: (unit === "share" ? mean : median)(numbers), of: numbers.length });
  const [before, after] = [sum(values.before), sum(values.after)];
  if (!matters(unit, before.value, after.value)) return { name, unit, before, after, verdict: "no-worse" };
  const p = chanceOfRise(values.before, values.after);
  return { name, unit, before, after, p, verdict: p <= threshold ? "worse" : "unclear" };
}

/** Ten points of a share, or a quarter of a median. A few seconds are a machine's mood. */
function matters(unit: Series["unit"], before: number, after: number): boolean {
  const least = unit === "share" ? 0.1 : Math.max(before / 4, unit === "seconds" ? 5 : 0);
  return after > before && after - before >= least - 1e-9;
}

function newErrors(earlier: Sample[], after: Sample[]): BotHealth["new_errors"] {
  const known = new Set(earlier.flatMap(({ errors }) => errors.map(({ kind }) => kind)));
  const found = new Map<string, BotHealth["new_errors"][number]>();
  for (const { kind, job, error } of after.flatMap(({ errors }) => errors)) {
    const first = found.get(kind) ?? { error, job, count: 0 };
    if (!known.has(kind)) found.set(kind, { ...first, count: first.count + 1 });
  }
  return [...found.values()];
}

function mean(numbers: number[]): number {
  return numbers.reduce((a, b) => a + b, 0) / numbers.length;
}

function median(numbers: number[]): number {
  const middle = (numbers.length - 1) / 2;
  return mean(numbers.toSorted((a, b) => a - b).slice(Math.floor(middle), Math.ceil(middle) + 1));
}
