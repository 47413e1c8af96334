import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readDocument, readYaml } from "../../src/files/document.ts";
import { bytes, said } from "./world.ts";

const read = (text: string) => readDocument("a.md", bytes(text));
const CLEAN = "---\ntitle: Café 日本\nstatus: done\nafter:\n  - a\n---\nOne\nTwo\n";
const CONFLICT = "<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> other\n";

describe("files as people save them", () => {
  test.each([
    ["a clean file", CLEAN],
    ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
    ["CR", CLEAN.replaceAll("\n", "\r")],
    ["a byte-order mark", `\uFEFF${CLEAN}`],
    ["no final newline", CLEAN.trimEnd()],
    ["blank lines above the fence", `\n \n${CLEAN}`],
    ["spaces after the fences", CLEAN.replaceAll("---", "--- ")],
    ["a long closing fence", CLEAN.replace("\n---", "\n--------")],
    ["keys in capitals", CLEAN.replace("status", "Status")],
  ])("%s", (_, text) => {
    const { data, body } = read(text).value;
    expect({ data, body }).toEqual({ data: { title: "Café 日本", status: "done", after: ["a"] }, body: "One\nTwo" });
  });

  test.each([
    "007",
    "no",
    "12:30",
    "1234e56",
    "2026-01-02",
    "Fix: the login",
    "[WIP] login",
    "@alice asked",
    '"Quoted" and more',
    "*Bold* move",
    "`code` first",
    "!important fix",
    "Note:",
    "Fix #12 and #13",
    "#12 crashes in C#",
  ])("a title of %s stays as typed", (title) => {
    expect(read(`---\ntitle: ${title}\nstatus: open\n---\n`).value.data).toEqual({ title, status: "open" });
  });

  test("an unquoted colon is forgiven in a nested task, and a block of text is left alone", () => {
    const { data } = readYaml("w.yaml", bytes("a:\n  task: Do: it\nb: |\n  task: x: y\n")).value;
    expect(data).toEqual({ a: { task: "Do: it" }, b: "task: x: y\n" });
  });

  test("a sentence is forgiven as the first key of a list's item", () => {
    const { data } = readYaml("w.yaml", bytes("a:\n  - cron: */5 * * * *\n    task: See #3\n  - task: Do: it\n")).value;
    expect(data).toEqual({ a: [{ cron: "*/5 * * * *", task: "See #3" }, { task: "Do: it" }] });
  });

  test.each(["A # see #12", "A  #12", '"A" #12', "A #note"])("the comment in a title of %s is a comment", (title) => {
    expect(read(`---\ntitle: ${title}\n---\n`).value.data).toEqual({ title: "A" });
  });

  test("an issue's number changes nothing else in a valid file", () => {
    expect(read('---\ntitle: Fix #1\ntask: "a\n\n  b"\n---\n').value.data).toEqual({ title: "Fix #1", task: "a\nb" });
  });

  test("empty values are absent unless quoted", () => {
    expect(read('---\na:\nb: null\nc: ~\nd: "null"\ne: ""\n---').value.data).toEqual({ d: "null", e: "" });
  });

  test("a file without front matter is all body", () => {
    expect(read("Goal\n---\na: 1\n").value).toMatchObject({ data: {}, body: "Goal\n---\na: 1" });
  });

  test("lines are those of the file, and a missing key falls back on its parent", () => {
    const { lineOf } = read(`\n${CLEAN}`).value;
    expect([["status"], ["after", 0], ["after", 5], ["other"]].map(lineOf)).toEqual([4, 6, 5, 1]);
    expect(read("---\na: 1\nb: 2\n---\n").value.lineOf(["b"])).toBe(3);
  });

  test("two reads of one text share nothing", () => {
    read("---\na: 1\n---\n").value.data.a = "changed";
    expect(read("---\na: 1\n---\n").value.data).toEqual({ a: "1" });
  });
});

describe("files that are refused", () => {
  const bomb = Array.from({ length: 30 }, (_, n) => `k${n + 1}: &k${n + 1} [*k${n}, *k${n}]\n`).join("");
  test.each([
    ["code as front matter", "---js\nglobalThis.ran = true\n---\n", /^1: .*YAML only/],
    ["an unclosed fence", "\n---\na: 1\n", /^2: .*never closed/],
    ["a doubled fence", "---\n---\nstatus: done\n---\n", /^2: .*two lines/],
    ["an invisible character in a key", "---\na: 1\n\u200bstatus: done\n---\n", /^3: .*invisible/],
    ["a tab before a block of text", "---\na: |\n  b\n\tc\n---\n", /^4: .*tab/],
    ["UTF-16 with no byte-order mark", "-\0-\0-\0\n\0", /^1: .*UTF-8/],
    ["a repeated key", "---\na: 1\na: 2\n---\n", /^3: .*appears twice/],
    ["a key repeated in another case", "---\na: 1\nA: 2\n---\n", /^3: .*appears twice/],
    ["a conflict in the front matter", `---\n${CONFLICT}---\n`, /^2: .*merge conflict/],
    ["a conflict in the body", `---\n---\nText\n${CONFLICT}`, /^4: .*merge conflict/],
    ["a tab as indentation", "---\na:\n\tb: 1\n---\n", /^3: .*spaces/],
    ["a colon in another key's value", "---\na: 1\nb: c: d\n---\n", /^3: .*quotes/],
    ["a no-break space after a key", "---\na:\u00a01\nb: 2\n---\n", /^2: .*no-break/],
    ["a no-break space as indentation", "---\na:\n\u00a0\u00a0b: 2\n---\n", /^3: .*no-break/],
    ["YAML in a code fence", "---\n```yaml\na: 1\n```\n---\n", /^2: .*code fence/],
    ["a list in place of keys", "---\n- a\n---\n", /^2: .*key: value/],
    ["keys in braces", "---\n{ a: 1 }\n---\n", /^2: .*braces/],
    ["too many bytes", "x".repeat(1024 * 1024 + 1), /^1: .*1 MiB/],
    ["too many tokens", `---\na: [${"b,".repeat(200_000)}]\n---\n`, /^2: .*tokens/],
    ["deep nesting", `---\na: ${"[".repeat(500_000)}\n---\n`, /^2: .*nested/],
    ["an alias bomb", `---\nk0: &k0 x\n${bomb}---\n`, /aliases expand/],
    ["an alias inside its own anchor", "---\na: &a [*a]\n---\n", /^2: .*earlier anchor/],
  ])("%s", (_, text, message) => {
    expect(read(text).value).toBeUndefined();
    expect(said(read(text))).toEqual([expect.stringMatching(message)]);
    expect(globalThis.ran).toBeUndefined();
  });

  test("bytes that are not UTF-8", () => {
    expect(said(readDocument("a.md", Buffer.from(CLEAN, "latin1")))).toEqual([expect.stringMatching(/^2: .*UTF-8/)]);
  });

  test("a quoted conflict, an underlined heading and a trusted body are not conflicts", () => {
    expect(said(read(`Title\n=======\n\`\`\`\n${CONFLICT}\`\`\`\n`))).toEqual([]);
    expect(readDocument("a.md", bytes(CONFLICT), { trustBody: true }).value.body).toBe(CONFLICT.trimEnd());
  });
});

const pieces = [
  ..."ab1é \"'#:,[]{}\\&*!|>-~?%\t\u00a0\u0085\u2028\uFEFF",
  ": ",
  " #",
  " #1",
  "null",
  "\\n",
  "\\x4",
  "''",
];

test("front matter reads the same as a YAML file, whichever parser takes it", () => {
  const value = fc
    .tuple(fc.constantFrom("", "a", "1", '"', "'", "["), fc.array(fc.constantFrom(...pieces), { maxLength: 5 }))
    .map(([first, rest]) => first + rest.join("") + ({ '"': '"', "'": "'", "[": "]" }[first] ?? ""));
  const lines = fc.array(fc.tuple(fc.constantFrom("title", "a", "b", "null"), value), { maxLength: 2 });
  fc.assert(
    fc.property(lines, (pairs) => {
      const front = pairs.map(([key, text]) => `${key}: ${text}\n`).join("");
      expect(read(`---\n${front}---\n`).value?.data).toEqual(readYaml("a.yml", bytes(front)).value?.data);
    }),
    { seed: 1, numRuns: 5000 },
  );
});

test("any text gives a value or a problem", () => {
  const noise = fc.array(fc.constantFrom(...pieces, "\n", "\n  ", "\r", "\n---\n", "title: ", "- "), { maxLength: 30 });
  fc.assert(
    fc.property(noise, (parts) => {
      const { value, problems } = read(`---\n${parts.join("")}\n---\n`);
      expect(value ? value.lineOf(["title", 0]) : problems[0].line).toBeGreaterThan(0);
    }),
    { seed: 2, numRuns: 3000 },
  );
});

test("text in double quotes reads the same whether or not it could stand in single ones", () => {
  const front = `# Not simple.\na: " x, y "\nb: "it's"\nc: "x\\ty"\nd: "x\n  y"\ne: "null"\nf: |-\n  "x"\n`;
  expect(readDocument("a.md", Buffer.from(`---\n${front}---\n`)).value.data).toEqual({
    a: " x, y ",
    b: "it's",
    c: "x\ty",
    d: "x y",
    e: "null",
    f: '"x"',
  });
});
