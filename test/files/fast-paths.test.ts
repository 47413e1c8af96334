import * as fc from "fast-check";
import { expect, test } from "vitest";
import { editDocument } from "../../src/files/edit-document.ts";
import { parseYaml } from "../../src/files/syntax/parse-yaml.ts";
import { render, renderAnything } from "../../src/files/syntax/render-yaml.ts";
import { readSimpleFrontMatter } from "../../src/files/syntax/simple-front-matter.ts";
import { dataOf } from "../../src/files/syntax/yaml-data.ts";
import { bytes } from "./world.ts";

const RUNS = 3000;
const WORDS = ["a", "b", "1", "0x1f", "1e5", "12:30", "null", "True", ".", "_", "é", "日", "😀"];
const MARKS = [..." :#@`'\"-[],|%\\\n~&*!>{?\t\u00a0\u0085\u2028\uFEFF\0", ": ", " #", " #1", "\n  ", "\n\n"];
const part = fc.oneof({ arbitrary: fc.constantFrom(...WORDS), weight: 3 }, fc.constantFrom(...MARKS));
const text = fc.array(part, { maxLength: 4 }).map((parts) => parts.join(""));
const key = fc.constantFrom("a", "b_c", "d", "title", "null");
const mapOf = (member) => fc.dictionary(key, member, { noNullPrototype: true, maxKeys: 3 });
const leaf = fc.oneof(text, text, fc.double(), fc.nat(), fc.boolean());
const listOf = (item) => fc.array(item, { maxLength: 3 });
const value = fc.oneof(leaf, listOf(leaf), mapOf(fc.oneof(leaf, listOf(leaf), mapOf(leaf))), listOf(mapOf(leaf)));
const written = mapOf(value).map((data) =>
  Object.entries(data)
    .map(([name, member]) => renderAnything(name, member, "block"))
    .join(""),
);
const start = fc.constantFrom(
  "a:",
  "b: ",
  "d: ",
  "title: ",
  "  a: ",
  "  b:",
  "  - ",
  "  - a: ",
  "    b: ",
  "d: |-",
  "  ",
);
const typed = fc
  .array(fc.tuple(start, fc.oneof(fc.constant(""), text)), { maxLength: 5 })
  .map((lines) => lines.map((line) => `${line.join("")}\n`).join(""));

test("the quick writer gives the same text as the library", () => {
  fc.assert(
    fc.property(key, value, (name, data) => {
      expect(render(name, data, "block")).toBe(renderAnything(name, data, "block"));
    }),
    { seed: 1, numRuns: RUNS },
  );
});

test("what the quick reader takes, it reads as the full parser does", () => {
  let nested = 0;
  fc.assert(
    fc.property(fc.oneof(written, typed), (front) => {
      const simple = readSimpleFrontMatter(front);
      if (!simple) return;
      nested += +front.includes("\n  ");
      expect(simple).toEqual(dataOf(parseYaml(front, 1)));
    }),
    { seed: 2, numRuns: 3 * RUNS },
  );
  expect(nested).toBeGreaterThan(RUNS / 10);
});

test("flat sentences and lists of words read as the full parser reads them", () => {
  const pieces = fc.constantFrom("a", "a", "7", "null", "NULL", ..." .,;()/'?!-:_#]", ", ", ", ", " - ", ": ");
  const words = fc.array(pieces, { minLength: 1, maxLength: 5 }).map((parts) => parts.join(""));
  const line = fc
    .tuple(key, words, fc.boolean())
    .map(([name, text, isList]) => `${name}: ${isList ? `[${text}]` : text}\n`);
  let taken = 0;
  fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 2 }), (lines) => {
      const simple = readSimpleFrontMatter(lines.join(""));
      if (!simple) return;
      taken++;
      expect(simple).toEqual(dataOf(parseYaml(lines.join(""), 1)));
    }),
    { seed: 4, numRuns: 5 * RUNS },
  );
  expect(taken).toBeGreaterThan(RUNS / 3);
});

test("a quick edit gives the same file as a careful one", () => {
  const edits = mapOf(fc.option(value, { nil: undefined }));
  fc.assert(
    fc.property(
      fc.oneof(written, typed).filter((front) => !!readSimpleFrontMatter(front)),
      edits,
      (front, changes) => {
        // A line of comment rules the quick way out.
        const careful = editDocument(bytes(`---\n# c\n${front}---\n`), changes).replace("# c\n", "");
        expect(editDocument(bytes(`---\n${front}---\n`), changes)).toBe(careful);
      },
    ),
    { seed: 3, numRuns: RUNS / 3 },
  );
});
