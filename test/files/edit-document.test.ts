import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readDocument } from "../../src/files/document.ts";
import { editDocument, writeDocument } from "../../src/files/edit-document.ts";
import { bytes } from "./world.ts";

const edit = (text: string, edits) => editDocument(bytes(text), edits);
const read = (text: string) => readDocument("a.md", bytes(text), { trustBody: true }).value;

test.each([
  [
    "keeps a key's spelling and comment",
    "Status: open  # why\nb: 1\n",
    { status: "done" },
    "Status: done  # why\nb: 1\n",
  ],
  ["fills an empty key", "a: # why\nb: 1\n", { a: 2 }, "a: 2 # why\nb: 1\n"],
  ["adds a key at the end", "a: 1\n# end\n", { b: true }, "a: 1\n# end\nb: true\n"],
  ["removes a list, not the comment after it", "a:\n  - 1\n  # c\nb: 1\n", { a: undefined }, "  # c\nb: 1\n"],
  ["leaves a value that is already right", "a:   '1'\n", { a: 1, b: undefined }, "a:   '1'\n"],
  ["leaves a title that is not valid YAML", "title: A: b\na: 1\n", { a: 2 }, "title: A: b\na: 2\n"],
  ["replaces a title that is not valid YAML", "title: A: b\na: 1\n", { title: "C" }, "title: C\na: 1\n"],
  ["replaces all of a title that names an issue", "title: Fix #12\n", { title: "C" }, "title: C\n"],
  ["follows the keys' indentation", "  a: 1\n", { b: ["x"] }, "  a: 1\n  b:\n    - x\n"],
  ["drops undefined members", "", { a: { b: 1, c: undefined } }, "a:\n  b: 1\n"],
])("an edit %s", (_, before, edits, after) => {
  expect(edit(`---\n${before}---\nBody`, edits)).toBe(`---\n${after}---\nBody`);
});

test("an edit gives front matter to a file that has none", () => {
  expect(edit("\uFEFFGoal\r\n", { a: "b" })).toBe("\uFEFF---\r\na: b\r\n---\r\nGoal\r\n");
});

test("an edit that would break an alias, or of a broken file, is refused", () => {
  expect(() => edit("---\na: &x 1\nb: *x\n---\n", { a: 2 })).toThrow(/line 2.*other keys/);
  expect(() => edit("---\na: [\n---\n", { b: 2 })).toThrow(/not valid YAML/);
});

test("a new file is readable YAML", () => {
  expect(writeDocument({ title: "007", gone: undefined, turns: 3, note: "a\nb" }, "Body")).toBe(
    '---\ntitle: "007"\nturns: 3\nnote: |-\n  a\n  b\n---\nBody\n',
  );
});

const awkward = [
  ..."a \n\r\t#:\"'\\-|>~[*&\0\u0085\u00a0\u2028\uFEFF😀",
  "null",
  "---",
  "...",
  "<<",
  "<<<<<<< a",
  "\n\n",
];
const text = fc.oneof(
  fc.array(fc.constantFrom(...awkward), { maxLength: 8 }).map((parts) => parts.join("")),
  fc.array(fc.constantFrom("a", "\n", "\n ", "#", "---", "title: a: b")).map((parts) => parts.join("")),
  fc.string({ unit: "binary" }),
);
const plain = { noNullPrototype: true, maxKeys: 3 };
const value = fc.oneof(text, fc.array(text), fc.array(fc.dictionary(text, text, plain), { maxLength: 2 }));

test("what is written reads back the same", () => {
  const data = fc.dictionary(fc.constantFrom("title", "task", "a_b"), value, plain);
  fc.assert(
    fc.property(data, text, (written, body) => {
      const document = read(writeDocument(written, body));
      expect(document.data).toEqual(written);
      expect(document.body).toBe(body.replace(/\r\n?/g, "\n"));
    }),
    { seed: 3, numRuns: 1500 },
  );
});

test("an edit changes only its own bytes, and reads back the same", () => {
  const before = fc.subarray(["# note\n", "title: Fix: it\n", "Odd:   'x'  # c\n", "text: |\n  a\n", "\n"]);
  const old = fc.constantFrom("key: a\n", "key:\n", "key: [a,\n  b]\n", "key: >\n  a\n", "key:\n- a: 1\n  b:\n");
  const after = fc.subarray(["\n", " # indented\n", "z: {a: 1}\n"]);
  const [eol, mark] = [fc.constantFrom("\n", "\r\n", "\r"), fc.constantFrom("", "\uFEFF", "\n")];
  fc.assert(
    fc.property(before, old, after, eol, mark, fc.option(value, { nil: undefined }), (a, own, b, end, start, next) => {
      const parts = [`${start}---\n${a.join("")}`, own, `${b.join("")}---\nBody\n---\nkey: x`];
      const [head, middle, tail] = parts.map((part) => part.replaceAll("\n", end));
      const edited = edit(head + middle + tail, { key: next });
      expect(edited.slice(0, head.length)).toBe(head);
      expect(edited.slice(-tail.length)).toBe(tail);
      expect(read(edited).data).toEqual({ ...read(head + middle + tail).data, key: next });
    }),
    { seed: 4, numRuns: 1500 },
  );
});
