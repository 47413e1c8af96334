import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Failure } from "../../src/core/failure.ts";
import { readDuration } from "../../src/core/read-duration.ts";
import { cronProblem, slotAfter } from "../../src/core/schedules/cron.ts";
import { readChoice } from "../../src/core/steps/read-choice.ts";
import { readDocument } from "../../src/files/document.ts";
import { editDocument } from "../../src/files/edit-document.ts";
import { type FileKind, readFile } from "../../src/files/read-file.ts";
import { parseYaml } from "../../src/files/syntax/parse-yaml.ts";
import { readSimpleFrontMatter } from "../../src/files/syntax/simple-front-matter.ts";
import { dataOf } from "../../src/files/syntax/yaml-data.ts";
import { readCommand } from "../../src/github/text/read-command.ts";
import { bytes, SAMPLES } from "./world.ts";

/** FUZZ=100 tries a hundred times as many inputs. */
const SCALE = Number(process.env.FUZZ ?? 1);

/** `holds` gives true where an input was accepted, so that a fuzzer whose inputs are all refused fails. */
function fuzz<T>(name: string, runs: number, inputs: fc.Arbitrary<T>, holds: (input: T) => boolean) {
  test(name, { timeout: 60_000 * SCALE }, () => {
    let accepted = 0;
    const property = fc.property(inputs, (input) => {
      accepted += +holds(input);
    });
    fc.assert(property, { seed: 7, numRuns: runs * SCALE });
    expect(accepted).toBeGreaterThan((runs * SCALE) / 50);
  });
}

const oneOf = fc.constantFrom;
const joined = (pieces: string[], maxLength: number) =>
  fc.array(oneOf(...pieces), { maxLength }).map((parts) => parts.join(""));

const NOISE = [
  ..."a0 \n\r\t:#-,[]{}\"'\\&*!|>?%@~\0\u00a0\u2028\uFEFF日",
  ...["", ": ", " #1", "\n  ", "\n- ", "\n? ", "\n---\n", "\n...\n", "&a ", "*a", "!!str ", "null", "[]", "{}"],
  ...["__proto__", "constructor", "\n__proto__: a\n", "\ntoString: a\n"],
];

/** The text with a few stretches replaced, and a few keys given another value. */
function damaged(text: string) {
  const change = fc.tuple(fc.noBias(fc.nat(text.length)), oneOf(0, 1, 5, "value"), joined(NOISE, 2));
  return fc.array(change, { minLength: 1, maxLength: 3 }).map((changes) =>
    changes.reduce((before, [at, cut, put]) => {
      const rest = before.slice(at);
      return before.slice(0, at) + (cut === "value" ? rest.replace(/: .*/, `: ${put}`) : put + rest.slice(cut));
    }, text),
  );
}

for (const { kind, text: sample } of SAMPLES) {
  fuzz(`a damaged ${kind} file gives a value, or an error at one of its lines`, 150, damaged(sample), (text) => {
    const { value, problems } = readFile(kind as FileKind, "a/b/c.md", bytes(text));
    const lines = text.split(/\r\n?|\n/).length;
    expect(problems.filter(({ line }) => !(line >= 1 && line <= lines))).toEqual([]);
    if (!value) expect(problems.map(({ severity }) => severity)).toContain("error");
    if (value?.nodes) {
      const ways = value.nodes.flatMap((node) => [node.next, ...(node.branches ?? []).map(({ next }) => next)]);
      expect(value.nodes.map(({ id }) => id)).toEqual(expect.arrayContaining([value.start, ...ways.filter(Boolean)]));
    }
    return !!value;
  });
}

const front = fc.oneof(
  ...SAMPLES.map(({ text }) => damaged(text.split("---\n")[1] ?? "a:\n  - b: c\n    d: |\n      e\n")),
);
fuzz("damaged front matter that the quick reader takes reads as by the full parser", 1500, front, (text) => {
  const simple = !text.includes("\r") && readSimpleFrontMatter(text);
  if (simple) expect(simple).toEqual(dataOf(parseYaml(text, 1)));
  return !!simple;
});

const todo = SAMPLES.find(({ kind }) => kind === "todo").text;
const edits = fc.dictionary(oneOf("title", "status", "after", "job"), oneOf("done", "a\nb", ["a"], undefined));
fuzz("an edit of a damaged file sets its keys alone, or is refused", 400, fc.tuple(damaged(todo), edits), (input) => {
  const [text, changes] = input;
  const read = (content: string) => readDocument("a.md", bytes(content), { trustBody: true }).value;
  const before = read(text);
  if (!before) return false;
  let edited: string;
  try {
    edited = editDocument(bytes(text), changes);
  } catch (error) {
    expect(error).toBeInstanceOf(Failure);
    return false;
  }
  const after = read(edited);
  expect({ data: after?.data, body: after?.body }).toEqual({ data: { ...before.data, ...changes }, body: before.body });
  return true;
});

const comment = fc
  .tuple(
    oneOf("", "", " ", "\r\n", "\uFEFF", "> ", "`", "do not ", "/"),
    oneOf("/approve", "/APPROVE", "/Changes", "/reject", "/aprove", "/forge", "/cancel", "/pauſe"),
    joined([..."ds /-_.,!?:\n\r\té日1", "md", "/approve"], 4),
  )
  .map((parts) => parts.join(""));
fuzz("a command is a whole word that starts its comment, and keeps what follows", 2000, comment, (body) => {
  const command = readCommand(body);
  const [word] = body.trim().split(/\s/);
  if (command?.kind !== "command") {
    expect(word).not.toMatch(/^\/(approve|changes|reject|forge|cancel)$/i);
    return false;
  }
  expect(word.toLowerCase()).toMatch(new RegExp(`^/${command.name}($|[.,:!])`));
  const letters = (text: string) => text.replace(/[\s.,:!]/g, "");
  expect(letters(command.words)).toBe(letters(body).slice(command.name.length + 1));
  return true;
});

const UNITS = { ms: 1, s: 1e3, Secs: 1e3, m: 6e4, M: 6e4, mins: 6e4, h: 36e5, HOURS: 36e5, d: 864e5, w: 6048e5 };
const span = fc.tuple(
  oneOf("0", "1", "007", "90", "1.5", "0.25", "1.500", "1000", "1,5", "-1", "1e3", ".5", ""),
  oneOf("", " "),
  oneOf(...Object.keys(UNITS), "", "y", "mo"),
  oneOf("", " "),
);
fuzz("a duration that is accepted is the sum of its parts", 2000, fc.array(span, { maxLength: 3 }), (spans) => {
  const typed = spans.flat().join("");
  const ms = readDuration(typed);
  if (ms === undefined) return false;
  const parts = [...typed.matchAll(/([\d.]+) ?([a-z]+) ?/gi)];
  expect(parts.map(([whole]) => whole).join("")).toBe(typed);
  const unit = (name: string) => Object.entries(UNITS).find(([key]) => key.toLowerCase() === name.toLowerCase())[1];
  expect(ms).toBe(Math.round(parts.reduce((sum, [, number, name]) => sum + +number * unit(name), 0)));
  return true;
});

const RANGES = [
  [0, 59],
  [0, 23],
  [1, 31],
  [1, 12],
  [0, 7],
];
const NAMES = { jan: "1", feb: "2", sun: "0", mon: "1", fri: "5" };

/** What a field allows by crontab(5), or nothing if it is wrong there. */
function allowedBy(field: string, index: number): number[] | undefined {
  const [least, most] = RANGES[index];
  const named = [/jan|feb/g, /sun|mon|fri/g][index - 3];
  const allowed = [];
  for (const item of field.split(",")) {
    const digits = named
      ? item.replace(/(?<!^sun|^0+)-sun/, index === 4 ? "-7" : "$&").replace(named, (name) => NAMES[name])
      : item;
    const [whole, from, to, step = "1"] = /^(?:\*|(\d+)(?:-(\d+)|$))(?:\/(\d+))?$/.exec(digits) ?? [];
    const [first, last] = [+(from ?? least), +(to ?? from ?? most)];
    if (!whole || first < least || last > most || first > last || +step === 0) return undefined;
    for (let value = first; value <= last; value += +step) allowed.push(index === 4 ? value % 7 : value);
  }
  return allowed;
}

const wild = joined([..."0123457*-/,", "*/", "29", "30", "31", "60", ...Object.keys(NAMES)], 4);
const tame = oneOf("*", "*", "1", "2", "*/2", "1-5", "2,4", "1-7/3");
const fieldsOf = fc.array(fc.oneof({ arbitrary: tame, weight: 3 }, wild), { minLength: 5, maxLength: 5 });
const moment = fc.noBias(fc.integer({ min: Date.UTC(2027, 0), max: Date.UTC(2029, 0) }));
fuzz(
  "a cron that is accepted fires when a walk through the calendar says",
  1000,
  fc.tuple(fieldsOf, moment),
  (input) => {
    const [fields, after] = input;
    const cron = fields.join(" ");
    if (cronProblem(cron)) return false;
    const allowed = fields.map(allowedBy);
    expect(allowed).not.toContain(undefined);
    const [minutes, hours, dates, months, weekdays] = allowed;
    const times = hours.flatMap((hour) => minutes.map((minute) => (hour * 60 + minute) * 60_000)).sort((a, b) => a - b);
    for (let day = after - (after % 864e5); day < after + 3000 * 864e5; day += 864e5) {
      const date = new Date(day);
      const matches = [dates.includes(date.getUTCDate()), weekdays.includes(date.getUTCDay())];
      const isDay = `${fields[2]},${fields[4]}`.split(",").includes("*")
        ? !matches.includes(false)
        : matches.includes(true);
      const time = isDay && months.includes(date.getUTCMonth() + 1) ? times.find((at) => day + at > after) : undefined;
      if (time === undefined) continue;
      expect(new Date(slotAfter({ cron, timezone: "UTC" }, after))).toEqual(new Date(day + time));
      return true;
    }
    throw new Error("It never fires.");
  },
);

const prose = joined([..."12 \n.,:*_`-#(", " ", "branch", "Branch: ", " or ", " not ", "tests", "\r\n"], 8);
fuzz("a result that states its branch never picks another", 2000, fc.tuple(prose, prose), ([above, below]) => {
  try {
    expect(readChoice(`${above}\nBranch: 3\n${below}`, "Branch")).toBe(3);
    return true;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    expect(above + below).toMatch(/branch/i);
    return false;
  }
});
