import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { cronProblem, latestSlot, shortestGapMs, slotAfter } from "../../src/core/schedules/cron.ts";
import { clockwork, fired, settingsWith } from "./world.ts";

function slots(cron: string, timezone: string, from: string, count: number): string[] {
  let time = Date.parse(from);
  return Array.from({ length: count }, () => {
    time = slotAfter({ cron, timezone }, time);
    return new Date(time).toISOString().slice(0, 16);
  });
}

describe("expressions", () => {
  test.each([
    ["@hourly", ["2027-01-05T11:00", "2027-01-05T12:00"]],
    ["@daily", ["2027-01-06T00:00", "2027-01-07T00:00"]],
    ["@weekly", ["2027-01-10T00:00", "2027-01-17T00:00"]],
    ["@Monthly", ["2027-02-01T00:00", "2027-03-01T00:00"]],
    ["@every 1h30m", ["2027-01-05T11:40", "2027-01-05T13:10"]],
    ["0 9 * * MON-fri", ["2027-01-06T09:00", "2027-01-07T09:00"]],
    ["0 0 * * 7", ["2027-01-10T00:00", "2027-01-17T00:00"]],
    ["0 0 13 * 5", ["2027-01-08T00:00", "2027-01-13T00:00"]],
    ["0 0 29 2 *", ["2028-02-29T00:00", "2032-02-29T00:00"]],
  ])("%s", (cron, expected) => expect(slots(cron, "UTC", "2027-01-05T10:10Z", 2)).toEqual(expected));

  test.each([
    ["0 0 30 2 *", "can never fire"],
    ["0 0 31 4,6 *", "can never fire"],
    ["0 0 0 * * *", "6 fields"],
    ["daily", "1 field"],
    ["61 * * * *", "minute"],
    ["0 0 L * *", "Field 3"],
    ["@reboot", "The names are"],
    ["@every 30s", "from 1m"],
    ["@every 5", "its unit"],
  ])("%s is refused with an example", (cron, why) => {
    expect(cronProblem(cron)).toContain(why);
    expect(cronProblem(cron)).toContain('"0 9 * * 1-5"');
  });

  test("the shortest gap is between the two nearest slots", () => {
    expect(["0,10 9 * * *", "@daily", "@every 90s"].map(shortestGapMs)).toEqual([600_000, 86_400_000, 90_000]);
  });

  test("a year of missed minutes comes to the latest one", () => {
    const clock = { cron: "* * * * *", timezone: "Europe/Berlin" };
    expect(latestSlot(clock, Date.parse("2027-01-01T00:00Z"), Date.parse("2028-01-01T10:20:30Z"))).toEqual({
      slot: Date.parse("2028-01-01T10:20Z"),
      missed: 99,
    });
  });
});

describe("daylight saving", () => {
  test("a time that is skipped runs once, as the clocks jump", () => {
    expect(slots("15,45 2 * * *", "America/New_York", "2027-03-14T00:00Z", 2)).toEqual([
      "2027-03-14T07:00",
      "2027-03-15T06:15",
    ]);
  });

  test("a time that is repeated runs the first time", () => {
    expect(slots("30 1 * * *", "America/New_York", "2027-11-07T00:00Z", 2)).toEqual([
      "2027-11-07T05:30",
      "2027-11-08T06:30",
    ]);
  });
});

describe("under late, doubled and missing ticks", () => {
  const MINUTE = 60_000;
  // Each starts a day before its clocks change. Lord Howe's move by half an hour, and Santiago's at midnight.
  const PLACES = [
    ["UTC", "2028-02-27"],
    ["America/New_York", "2027-03-13"],
    ["America/New_York", "2027-11-06"],
    ["Europe/Berlin", "2027-03-27"],
    ["Europe/Berlin", "2027-10-30"],
    ["Australia/Lord_Howe", "2027-04-02"],
    ["Australia/Lord_Howe", "2027-10-01"],
    ["America/Santiago", "2027-09-04"],
    ["America/Santiago", "2027-04-03"],
    ["Asia/Kathmandu", "2027-12-30"],
  ];
  const SPAN = 3 * 24 * 60;

  /** What the clocks show in each minute of the span, read one by one. */
  const readings = PLACES.map(([timeZone, day]) => {
    const format = new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "short" });
    return Array.from({ length: SPAN }, (_, minute) =>
      Date.parse(`${format.format(Date.parse(day) + minute * MINUTE).replace(" ", "T")}Z`),
    );
  });

  const field = (low: number, high: number, stars: number) => {
    const range = (from: number, to: number, step = 1) =>
      Array.from({ length: Math.floor((to - from) / step) + 1 }, (_, index) => from + index * step);
    const value = fc.integer({ min: low, max: high });
    return fc.oneof(
      { weight: stars, arbitrary: fc.constant({ text: "*", values: range(low, high) }) },
      fc.uniqueArray(value, { minLength: 1, maxLength: 4 }).map((values) => ({ text: values.join(), values })),
      fc.tuple(value, value, fc.integer({ min: 1, max: 5 })).map(([a, b, step]) => {
        const [from, to] = [Math.min(a, b), Math.max(a, b)];
        return { text: `${from}-${to}/${step}`, values: range(from, to, step) };
      }),
    );
  };
  const hours = fc.oneof(field(0, 23, 1), fc.constant({ text: "0-2,23", values: [0, 1, 2, 23] }));
  const expression = fc.tuple(field(0, 59, 1), hours, field(1, 31, 5), field(1, 12, 12), field(0, 6, 4));

  /** The minutes in which a matching wall time is first reached or passed. */
  function expectedSlots([minute, hour, day, month, weekday], shown: number[]): number[] {
    const matches = (date: Date) => {
      const [byDay, byWeekday] = [day.values.includes(date.getUTCDate()), weekday.values.includes(date.getUTCDay())];
      return (
        minute.values.includes(date.getUTCMinutes()) &&
        hour.values.includes(date.getUTCHours()) &&
        month.values.includes(date.getUTCMonth() + 1) &&
        (day.text === "*" || weekday.text === "*" ? byDay && byWeekday : byDay || byWeekday)
      );
    };
    const found = new Set<number>();
    let reached = shown[0];
    for (const [index, wall] of shown.entries()) {
      while (reached < wall) {
        reached += MINUTE;
        if (matches(new Date(reached))) found.add(index);
      }
    }
    return [...found];
  }

  const step = fc.oneof(fc.integer({ min: -20, max: 45 }), fc.integer({ min: 0, max: 700 }));
  const ticks = fc.array(fc.record({ step, machines: fc.integer({ min: 1, max: 3 }) }), {
    minLength: 8,
    maxLength: 24,
  });

  test("no slot fires twice, and no due schedule is missed", async () => {
    let fires = 0;
    const property = fc.asyncProperty(expression, fc.nat(PLACES.length - 1), ticks, async (fields, place, ticks) => {
      const [timezone, day] = PLACES[place];
      const at = (minute: number) => Date.parse(day) + minute * MINUTE;
      fc.pre(!cronProblem(fields.map(({ text }) => text).join(" ")));
      const expected = expectedSlots(fields, readings[place]);
      const squad = await clockwork(settingsWith({ cron: fields.map(({ text }) => text).join(" "), timezone }));
      let [minute, recorded] = [60, 60];
      expect(fired(await squad.turn(at(minute) + 1000))).toEqual([]);

      for (const { step, machines } of ticks) {
        minute = Math.min(Math.max(minute + step, 0), SPAN - 1);
        const plans = await Promise.all(Array.from({ length: machines }, () => squad.turn(at(minute) + 1000)));
        const due = expected.filter((slot) => slot > recorded && slot <= minute);
        expect(plans.flatMap(fired)).toHaveLength(Math.min(due.length, 1));
        if (due.length === 0) expect(plans.filter(Boolean)).toEqual([]);
        else {
          recorded = due.at(-1);
          fires += 1;
          const { slot, missed } = (await squad.read()).state.schedules.get("report");
          expect([Date.parse(slot), missed]).toEqual([at(recorded), Math.min(due.length - 1, 99)]);
          await squad.finishAll(at(minute) + 2000);
        }
      }
    });
    await fc.assert(property, { seed: 20270105, numRuns: 120 });
    expect(fires).toBeGreaterThan(200);
  });

  test("@every keeps its rhythm however late the ticks are", async () => {
    const property = fc.asyncProperty(fc.integer({ min: 60, max: 20_000 }), ticks, async (seconds, ticks) => {
      const start = Date.parse("2027-03-27T12:00Z");
      const squad = await clockwork(settingsWith({ cron: `@every ${seconds}s`, timezone: "Europe/Berlin" }));
      await squad.turn(start);
      let [now, done] = [start, 0];
      for (const { step } of ticks) {
        now += step * MINUTE;
        const reached = Math.max(done, Math.floor((now - start) / 1000 / seconds));
        expect(fired(await squad.turn(now))).toHaveLength(reached > done ? 1 : 0);
        await squad.finishAll(now);
        done = reached;
      }
      expect(Date.parse((await squad.read()).state.schedules.get("report").next)).toBe(
        start + (done + 1) * seconds * 1000,
      );
    });
    await fc.assert(property, { seed: 20270105, numRuns: 15 });
  });
});
