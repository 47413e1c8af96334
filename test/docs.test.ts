import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { DEFAULT_SETTINGS } from "../src/core/default-settings.ts";
import { readSettings } from "../src/files/settings.ts";

const ROOT = join(import.meta.dirname, "..");
const read = (path) => readFileSync(join(ROOT, path), "utf8");
const PAGES = readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`);
const settingsOf = (yaml) => readSettings("forgeline.yml", Buffer.from(yaml));

test("the README lists every page, and every link between pages leads somewhere", () => {
  for (const page of PAGES) expect(read("README.md")).toContain(`(${page})`);
  const broken = ["README.md", ...PAGES].flatMap((page) =>
    [...read(page).matchAll(/\]\(([\w./-]+\.md)(#[\w-]+)?\)/g)]
      .filter(([, target]) => !existsSync(join(ROOT, dirname(page), target)))
      .map(([, target]) => `${page}: ${target}`),
  );
  expect(broken).toEqual([]);
});

test("the settings page's example is valid", () => {
  const [, example] = /```yaml\n(.*?)```/s.exec(read("docs/settings.md"));
  expect(settingsOf(example).problems).toEqual([]);
});

test("the settings page gives every limit with its real default", () => {
  const rows = [
    ...read("docs/settings.md")
      .split("## Limits")[1]
      .matchAll(/^\| `(\w+)` +\| +(\w+) \|/gm),
  ];
  expect(rows).toHaveLength(Object.keys(DEFAULT_SETTINGS.limits).length);
  const yaml = `limits: { ${rows.map(([, key, value]) => `${key}: ${value}`).join(", ")} }`;
  expect(settingsOf(yaml).value.limits).toEqual(DEFAULT_SETTINGS.limits);
});
