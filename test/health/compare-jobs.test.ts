import * as fc from "fast-check";
import { expect, test } from "vitest";
import { compareJobs } from "../../src/core/health/compare-jobs.ts";
import { chanceOfRise } from "../../src/core/health/rank-test.ts";
import { stampOf } from "../../src/core/health/stamp.ts";
import { newJob } from "../../src/core/jobs/queue-job.ts";

const defined = (digest, prompt) => ({
  digest,
  bots: new Map(Object.entries({ worker: { prompt }, judge: {}, scribe: {} })),
});
const [OLD, NEW] = [defined("old", "Work."), defined("new", "Work harder.")];
const FAILED = { status: "failed", fault: "error", error: "It ran out of turns after 50." };
const times = (count, keys = {}) => Array.from({ length: count }, (_, i) => (keys.call ? keys(i) : keys));
const costing = (usd) => ({ cost: { usd, tokens: 1000, unpriced: 0 } });

/** Each list of jobs ran under the definitions beside it, one after another. */
function history(...eras) {
  const at = (seconds) => new Date(1_800_000_000_000 + seconds * 1000).toISOString();
  const all = eras.flatMap(([definitions, jobs]) => jobs.map((keys) => ({ definitions, keys })));
  return all.map(({ definitions, keys: { bot = "worker", seconds = 30, ...keys } }, i) => {
    const ran = { started: at(i * 600), ended: at(i * 600 + seconds), definitions: stampOf(definitions, bot) };
    return newJob(ran.started, {
      id: `job-${i}`,
      cause: "spawn",
      status: "completed",
      bot,
      ...costing(0.1),
      ...ran,
      ...keys,
    });
  });
}
const compare = (before, after) => compareJobs(history([OLD, before], [NEW, after]), NEW);
const flagged = ({ bots }) =>
  bots.flatMap(({ measures }) => measures.filter((m) => m.verdict === "worse").map((m) => m.name));

test("the rank test agrees with counting every shuffle", () => {
  const values = fc.array(fc.integer({ min: 0, max: 4 }), { minLength: 1, maxLength: 5 });
  const property = fc.property(values, values, (before, after) => {
    const all = [...before, ...after];
    const wins = (high, low) => high.flatMap((a) => low.map((b) => Math.sign(a - b))).reduce((a, b) => a + b);
    const splits = times(2 ** all.length, (mask) =>
      [1, 0].map((side) => all.filter((_, i) => ((mask >> i) & 1) === side)),
    );
    const possible = splits.filter(([high]) => high.length === after.length);
    const asHigh = possible.filter(([high, low]) => wins(high, low) >= wins(after, before));
    expect(chanceOfRise(before, after)).toBeCloseTo(asHigh.length / possible.length, 10);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test.for([
  ["failures", times(6, FAILED)],
  ["failures", times(6, { outcome: "blocked" })],
  ["failures", times(6, { attempt: 2 })],
  ["cost", times(6, costing(0.3))],
  ["time", times(6, { seconds: 90 })],
])("a clear rise in %s is worse", ([name, after]) => {
  const health = compare(times(20), after);
  expect(health).toMatchObject({ verdict: "worse", bots: [{ edited: true, jobs: { before: 6, after: 6 } }] });
  expect(flagged(health)).toEqual([name]);
});

test("work that is sent back counts against the definitions that made it", () => {
  const visit = (project, number) => ({ cause: "phase", project, node: "build", visit: number });
  const firsts = times(12, (i) => visit(`p${i}`, 1));
  const seconds = times(12, (i) => visit(`p${i}`, 3));
  expect(compare(firsts, seconds).verdict).toBe("no-worse");
  const sound = times(24, (i) => visit(`q${i}`, 1));
  expect(flagged(compare(sound, [...firsts, ...seconds]))).toEqual(["rework"]);
});

test("small samples give no verdict that chance could explain", () => {
  expect(compare(times(9), times(4)).verdict).toBe("too-few");
  expect(compare(times(2), times(40)).verdict).toBe("too-few");
  expect(compare(times(9), times(2, FAILED)).verdict).toBe("unclear");
  expect(compare(times(9), [...times(4), ...times(2, FAILED)]).verdict).toBe("unclear");
  expect(compare(times(9), times(5)).verdict).toBe("no-worse");
  expect(compare([], times(9))).toEqual({ verdict: "too-few", bots: [] });
});

test("the retries of one task are one failure", () => {
  const retries = times(8, (i) => ({
    ...FAILED,
    cause: "phase",
    project: "p",
    node: "build",
    visit: 1,
    attempt: i + 1,
  }));
  expect(compare(times(9), retries)).toMatchObject({ verdict: "unclear", bots: [{ jobs: { after: 1 } }] });
});

test("a repair is not worse for costing more than failing did, and a stopped job is nobody's failure", () => {
  expect(compare(times(8, { ...FAILED, ...costing(0.01) }), times(8)).verdict).toBe("no-worse");
  const stopped = [...times(8, { ...FAILED, fault: "interrupted" }), ...times(8, { status: "aborted" })];
  expect(compare(times(8), [...times(8), ...stopped]).verdict).toBe("no-worse");
});

test("an error of a new kind is named and is no pass, whatever numbers and names an old kind holds", () => {
  const failing = (error) => [...times(19), { ...FAILED, error }];
  const before = failing('Could not read "a b" in src/a.ts after 12 tries (HTTP 500).');
  expect(compare(before, failing('Could not read "c" in lib/b.js after 3 tries (HTTP 500).')).verdict).toBe("no-worse");
  expect(compare(before, failing("The model is unknown."))).toMatchObject({
    verdict: "unclear",
    bots: [{ new_errors: [{ error: "The model is unknown.", job: "job-39", count: 1 }] }],
  });
});

test("a pass needs enough jobs of the edited bot, but not of one that seldom runs", () => {
  const judges = times(6, { bot: "judge" });
  expect(compare([...times(6), ...judges], judges).verdict).toBe("too-few");
  expect(compare([...times(6), ...judges], [...times(6), { bot: "judge" }]).verdict).toBe("no-worse");
});

test("undoing an edit is a change of its own", () => {
  const jobs = history([OLD, times(9)], [NEW, times(6, FAILED)], [OLD, times(7)]);
  expect(compareJobs(jobs, OLD)).toMatchObject({ verdict: "no-worse", bots: [{ jobs: { before: 6, after: 7 } }] });
});

test("where nothing really changed, at most one check in twenty says worse", () => {
  let seed = 7;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  const era = () =>
    times(24, (i) => ({
      bot: ["worker", "judge", "scribe"][i % 3],
      seconds: 20 * Math.exp(3 * random()),
      ...costing(0.05 * Math.exp(3 * random())),
      ...(random() < 0.2 && FAILED),
    }));
  const alarms = times(400, () => compare(era(), era())).filter(({ verdict }) => verdict === "worse");
  expect(alarms.length).toBeLessThanOrEqual(20);
});
