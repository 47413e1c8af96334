import * as fc from "fast-check";
import * as v from "valibot";
import { expect, test } from "vitest";
import { check, fields } from "../../src/files/check.ts";
import { readYaml } from "../../src/files/document.ts";
import { amount, choice, count, duration, flag, list, text } from "../../src/files/scalars.ts";
import { bytes, said } from "./world.ts";

const checked = (schema, yaml: string) => check(schema, readYaml("a.yml", bytes(yaml)).value, "a.yml");
const schemas = { amount, count, duration, flag, list, status: choice(["open", "in-progress"]) };

test.each([
  ["count", "007", 7],
  ["count", "2,000,000", 2_000_000],
  ["amount", "0.25", 0.25],
  ["flag", "No", false],
  ["duration", "1h30m", 5_400_000],
  ["duration", "90 Seconds", 90_000],
  ["list", "src/*.{ts,js}, Bash(a, b),c,", ["src/*.{ts,js}", "Bash(a, b)", "c"]],
  ["status", "In Progress", "in-progress"],
])("%s reads %s", (name, typed, value) => {
  expect(v.parse(schemas[name], typed)).toEqual(value);
});

test.each([
  ["count", ["", "-1", "1.5", "1,500", "1.500", "0x10", "1e99"]],
  ["amount", ["", "-1", "2,5", "$3", "Infinity", "1e999"]],
  ["flag", ["maybe"]],
  ["duration", ["30", "1h30", "-5m", "12:30", "soon", "1,5h"]],
])("%s refuses what is wrong or ambiguous", (name, values) => {
  expect(values.filter((typed) => v.safeParse(schemas[name], typed).success)).toEqual([]);
});

test("a duration is the sum of its parts", () => {
  fc.assert(
    fc.property(fc.nat(999), fc.nat(999), fc.nat(999), (h, m, s) => {
      expect(v.parse(duration, `${h}h${m}m ${s}s`)).toBe(((h * 60 + m) * 60 + s) * 1000);
    }),
    { seed: 5 },
  );
});

test("every issue is a problem at its line, in plain words", () => {
  const schema = v.object({
    title: text,
    status: schemas.status,
    inner: fields({ turns: count }),
    tags: v.array(text),
  });
  expect(said(checked(schema, "status: opne\ntitel: A\ninner:\n  turns: many\n  trns: 1\ntags: a\n"))).toEqual([
    '1: "status" cannot be "opne". Did you mean "open"?',
    '2: "title" is missing or empty. Did you mean it where you wrote "titel"?',
    '4: "inner.turns" cannot be "many". Write a whole number in plain digits, such as 3.',
    '5: "inner.trns" is not a known key. Did you mean "turns"?',
    '6: "tags" must be a list, not "a".',
  ]);
});
