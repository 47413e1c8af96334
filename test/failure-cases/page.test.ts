import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";

const read = (path: string) => readFileSync(join(import.meta.dirname, "..", path), "utf8");

/** A test's name is the string that comes before its function. */
const namesIn = (file: string) =>
  [...read(`${file}.test.ts`).matchAll(/(?:\btest|\))\(\s*"(.+?)",\s*(?:async )?\(/g)].map(([, name]) => name);

const ROWS = read("../docs/failure-cases.md")
  .split("\n")
  .filter((line) => /^\| (?!When +\||-)/.test(line))
  .map((line) => {
    const [, file, words] = /\| `([\w/-]+)`: "(.+)" +\|$/.exec(line) ?? [];
    return { line, file, words };
  });

test("each row of the page names exactly one test", () => {
  const wrong = ROWS.filter(({ file, words }) => !file || namesIn(file).filter((n) => n.includes(words)).length !== 1);
  expect(wrong.map(({ line }) => line)).toEqual([]);
});

test("each failure case has a row on the page", () => {
  const unlisted = readdirSync(import.meta.dirname)
    .filter((name) => name.endsWith(".test.ts") && name !== basename(import.meta.filename))
    .map((name) => `failure-cases/${basename(name, ".test.ts")}`)
    .flatMap((file) =>
      namesIn(file).filter((name) => !ROWS.some((row) => row.file === file && name.includes(row.words))),
    );
  expect(unlisted).toEqual([]);
});
