import { expect, test } from "vitest";
import { readFile } from "../../src/files/read-file.ts";
import { cliIn } from "../support/cli.ts";
import { newRepository } from "../support/scratch.ts";
import { bytes, SAMPLES, said } from "./world.ts";

const HABITS = {
  "values with no quotes": (text) => text.replace(/^( *[\w-]+: )"(.*)"$/gm, "$1$2"),
  "lists with no brackets": (text) => text.replace(/: \[(.+)\]$/gm, ": $1"),
  "words as people say them": (text) => text.replace("doing", "In Progress").replace("paused", "Paused"),
  "keys in capitals": (text) => text.replace(/^\w(?=[\w-]*:)/gm, (letter) => letter.toUpperCase()),
  "blank lines at the top": (text) => `\n \n${text}`,
  "no final newline": (text) => text.trimEnd(),
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "a byte-order mark": (text) => `\uFEFF${text}`,
};
const withAllHabits = (text: string) => Object.values(HABITS).reduce((saved, habit) => habit(saved), text);
const withoutLines = (value) => JSON.parse(JSON.stringify(value, (key, member) => (key === "line" ? 0 : member)));

test.each(Object.entries(HABITS))("every kind of file reads the same with %s", (_, habit) => {
  for (const { kind, path, text } of SAMPLES) {
    const [clean, saved] = [text, habit(text)].map((content) => readFile(kind, path, bytes(content)));
    expect(withoutLines(saved)).toEqual({ value: withoutLines(clean.value), problems: [] });
  }
});

test("the CLI shows files with all of those habits as it does clean ones, and an edit keeps them", async () => {
  const [clean, saved] = [(text) => text, withAllHabits].map((save) =>
    cliIn(newRepository(Object.fromEntries(SAMPLES.map(({ path, text }) => [path, save(text)])))),
  );
  const shown = async (cli) => [...(await cli.ok("shapes")).shapes, ...(await cli.ok("todo", "list")).todos];
  const [wanted, got] = await Promise.all([clean, saved].map(shown));
  expect(withoutLines(got)).toEqual(withoutLines(wanted));
  expect(got.at(-1)).toMatchObject({ id: "café", title: "Fix: the 日本 page", status: "doing" });

  const path = "projects/日本/todos/café.md";
  const before = saved.read(path);
  await saved.ok("todo", "set", "café", "done");
  expect(saved.read(path).replace(/ended: .*\r\n/, "")).toBe(before.replace("In Progress", "done"));
});

test.each(SAMPLES)("$path in another encoding says so", ({ kind, path, text }) => {
  const utf16 = Buffer.from(text, "utf16le");
  for (const content of [Buffer.from(text, "latin1"), Buffer.from(`\uFEFF${text}`, "utf16le"), utf16]) {
    expect(said(readFile(kind, path, content))).toEqual([expect.stringContaining("not UTF-8")]);
  }
});

test.each([
  ["todo", "---\nstauts: done\n---\nText", /^2: .*Did you mean "status"/],
  ["project", "---\nstate: paused\n---\nText", /^2: .*Did you mean "status"/],
  ["schedules", '---\ncorn: "@daily"\n---\nText', /^2: "cron" is missing.*"corn"/],
  ["settings", "check: npm\u00a0test\n", /^1: .*no-break space/],
])("a slip in a %s file is named, not passed over", (kind, text, message) => {
  expect(said(readFile(kind, "a/b/c.md", bytes(text)))).toEqual([expect.stringMatching(message)]);
});
