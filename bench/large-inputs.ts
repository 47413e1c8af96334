import { readChoice } from "../src/core/steps/read-choice.ts";
import { editDocument } from "../src/files/edit-document.ts";
import { type FileKind, readFile } from "../src/files/read-file.ts";
import { readCommand } from "../src/github/text/read-command.ts";

export interface LargeInput {
  name: string;
  /** `size` is 1 or 10, where 10 comes close to a limit. */
  text(size: number): string;
  /** Gives the first problem, if there is one. */
  read(text: string): string | undefined;
  /** What a wrong input's first problem says. */
  problem?: RegExp;
}

const times = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join("");
const as = (kind: FileKind) => (text: string) => readFile(kind, "a/todos/b.md", Buffer.from(text)).problems[0]?.message;
const matter = (front: string) => `---\n${front}---\n`;
const node = (index: number) => `step-${index}-of-a-rather-long-workflow`;
const workflow = (count: number, keys: (index: number) => string) =>
  `start: ${node(0)}\nnodes:\n${times(count, (at) => `  ${node(at)}: { task: Go., ${keys(at)} }\n`)}`;
const chained = (count: number, at: number) => `output: r${at}.md, next: ${node((at + 1) % count)}`;
const ignoring = (read: (text: string) => unknown) => (text: string) => void read(text);

export const LARGE_INPUTS: LargeInput[] = [
  { name: "a body", text: (n) => "<<<<<<< Some words.\n".repeat(n * 5000), read: as("todo") },
  { name: "simple keys", text: (n) => matter(times(n * 800, (at) => `k${at}: a\n`)), read: as("todo") },
  { name: "keys with comments", text: (n) => matter(times(n * 1500, (at) => `# c\nk${at}: a\n`)), read: as("todo") },
  { name: "a block of text", text: (n) => matter(`title: >\n${"  Some words.\n".repeat(n * 7000)}`), read: as("todo") },
  { name: "a line of spaces", text: (n) => matter(`title: a${" ".repeat(n * 100_000)}b: c\n`), read: as("todo") },
  { name: "blank lines", text: (n) => matter(`title: |\n${"\n".repeat(n * 9000)}  a\nb: [c]\n`), read: as("todo") },
  {
    name: "anchors",
    text: (n) => matter(times(n * 900, (at) => `a${at}: &a${at} x\nb${at}: *a${at}\n`)),
    read: as("todo"),
  },
  {
    name: "unquoted colons",
    text: (n) => matter(times(n * 900, (at) => `k${at}:\n  task: Do: it\n`)),
    read: as("todo"),
  },
  { name: "tools", text: (n) => matter(`tools: ${times(n * 1000, (at) => `t${at}, `)}\n`), read: as("bot") },
  { name: "nodes", text: (n) => workflow(n * 50, (at) => chained(n * 50, at)), read: as("workflow") },
  {
    name: "schedules",
    text: (n) => `schedules:\n${times(n * 200, (at) => `  - { id: s${at}, cron: "@daily", task: Go. }\n`)}`,
    read: as("settings"),
  },
  {
    name: "an edit",
    text: (n) => matter(times(n * 1500, (at) => `# c\nk${at}: a\n`)),
    read: ignoring((text) => editDocument(Buffer.from(text), { status: "done" })),
  },
  { name: "a comment", text: (n) => `/changes ${"Some words.\r\n".repeat(n * 500)}`, read: ignoring(readCommand) },
  {
    name: "a step's result",
    text: (n) => "Branch: 1, 1. ".repeat(n * 7000),
    read: ignoring((text) => readChoice(text, "Branch")),
  },
  {
    name: "syntax errors",
    text: (n) => `a: [${",".repeat(n * 19_000)}]\n`,
    read: as("settings"),
    problem: /not valid YAML/,
  },
  {
    name: "unknown keys",
    text: (n) => times(n * 2500, (at) => `k${at}: a\n`),
    read: as("settings"),
    problem: /not a known key/,
  },
  {
    name: "wrong items",
    text: (n) => `approvers: a${",?".repeat(n * 999)}\n`,
    read: as("settings"),
    problem: /login/,
  },
  {
    name: "unknown nodes behind an alias",
    text: (n) =>
      workflow(n * 50, (at) =>
        at ? "branches: *all" : `branches: &all [${times(20, (to) => `{ condition: a, next: ${node(-1 - to)} },`)}]`,
      ),
    read: as("workflow"),
    problem: /no node/,
  },
  {
    name: "unknown reports",
    text: (n) => workflow(n * 50, (at) => `${chained(n * 50, at)}, inputs: "${times(200, (to) => `x${to}.md,`)}"`),
    read: as("workflow"),
    problem: /as its output/,
  },
];
