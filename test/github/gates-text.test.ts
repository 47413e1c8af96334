import * as fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { describe, expect, test } from "vitest";
import { code, defuse, fenced, inert } from "../../src/github/text/inert.ts";
import { readCommand } from "../../src/github/text/read-command.ts";

const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];
const visible = (text) => text.replaceAll("\u200b", "");

const PIECES = [
  ...["\n", "\n\n", "\r", " ", "   ", "    ", "\t", "`", "```", "````", "~~~", "> ", "- ", "1. ", "\\", "_", "**", "x"],
  ...["@bob", "&#64;bob", "&commat;bob", "fixes ", "#1", "&num;1", "<b>", "<!--", "</details>", "![a](b)", "[a]: b"],
];
const markdown = fc.array(fc.constantFrom(...PIECES), { maxLength: 12, size: "max" }).map((pieces) => pieces.join(""));
const holds = (check) => fc.assert(fc.property(markdown, check), { seed: 1, numRuns: 2000 });

describe("a model's markdown", () => {
  test("has no tag, image, definition or mention left, and does not swallow what follows it", () => {
    holds((text) => {
      const tree = fromMarkdown(`${inert(text)}\n\n# End`);
      expect(tree.children.at(-1).type).toBe("heading");
      for (const { type, value } of nodesOf(tree)) {
        expect(["html", "image", "definition"]).not.toContain(type);
        if (type === "text") expect(value).not.toMatch(/(^|\W)@bob|\bfixes #1/);
      }
    });
  });

  test("stays inside its code block or code span", () => {
    holds((text) => {
      expect(fromMarkdown(fenced(text)).children.map(({ type }) => type)).toEqual(["code"]);
      expect(nodesOf(fromMarkdown(code(`a${text}`))).map(({ type }) => type)).toEqual([
        "root",
        "paragraph",
        "inlineCode",
      ]);
    });
  });

  test("is left as it is when it does nothing", () => {
    const text =
      "## Plan\n\n1. **Fix** `a < b`, see #1 or [the docs](docs/a.md)\n2. Ask a@example.com\n\n```html\n<b>\n```";
    expect(inert(text)).toBe(text);
  });

  test.each([
    "@acme/team",
    "_@bob_",
    "`x`@bob",
    "Closes: #1",
    "resolved acme/shop#1",
    "FIX GH-1",
    "fixed https://github.com/acme/shop/issues/1",
    "_fixes #1_",
    "**Fixes** [#1](x)",
    "[skip ci]",
  ])("%s is defused, and reads the same", (text) => {
    expect(defuse(text)).not.toBe(text);
    expect(visible(defuse(text))).toBe(text);
  });
});

describe("a comment", () => {
  test.each([
    ["/approve", "approve", ""],
    ["  /Approve! Thanks\n", "approve", "Thanks"],
    ["/changes:\r\n- one\r\n- two", "changes", "- one\n- two"],
    ["/pause all", "pause", "all"],
  ])("%j is a command", (body, name, words) => {
    expect(readCommand(body)).toEqual({ kind: "command", name, words });
  });

  test.each([
    "",
    "I would /approve",
    "> /approve",
    "`/approve`",
    "/approve?",
    "/approve.sh",
    "/cancel/x",
    "/merge",
    "/deploy",
  ])("%j is not a command", (body) => expect(readCommand(body)).toBeUndefined());

  test.each([
    ["/aprove", "approve"],
    ["/approved", "approve"],
    ["/change this", "changes"],
  ])("%j is a slip for /%s", (body, meant) => expect(readCommand(body)).toEqual({ kind: "typo", meant }));

  test("is cut after 10,000 characters, and says so", () => {
    expect(readCommand(`/changes ${"x".repeat(20_000)}`).words).toMatch(/^x{10000}\n\[cut: /);
  });
});
