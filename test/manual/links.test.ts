import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { MANUAL, nodesOf, ROOT, read, textOf } from "./pages.ts";

/** As GitHub makes one of a heading. */
const anchorOf = (heading) =>
  textOf(heading)
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");

test("the README's table lists every page", () => {
  const listed = [...read("README.md").matchAll(/^\| \[.+?\]\((.+?)\)/gm)].map(([, page]) => page);
  expect(listed.toSorted()).toEqual(MANUAL);
});

test("every link leads to a file, and to a heading in it", () => {
  const anchors = new Set(nodesOf("heading").map((heading) => `${heading.page}#${anchorOf(heading)}`));
  const broken = nodesOf("link", "image").filter(({ page, url }) => {
    if (URL.canParse(url)) return false;
    const [path, anchor] = url.split("#");
    const file = path ? join(dirname(page), path) : page;
    return anchor ? !anchors.has(`${file}#${anchor}`) : !existsSync(join(ROOT, file));
  });
  expect(broken.map(({ page, url }) => `${page}: ${url}`)).toEqual([]);
});

test("every source file and npm script that a page names exists", () => {
  const { scripts } = JSON.parse(read("package.json"));
  const missing = nodesOf("inlineCode", "code").flatMap(({ page, value }) => [
    ...(value.match(/(?<![\w/.])(\w[\w-]*\/)+[\w.-]+\.(tsx?|mjs)\b/g) ?? [])
      .filter((path) => !existsSync(join(ROOT, path)) && !existsSync(join(ROOT, "src", path)))
      .map((path) => `${page}: ${path}`),
    ...(value.match(/(?<=npm run )[\w:]+/g) ?? []).filter((name) => !scripts[name]).map((name) => `${page}: ${name}`),
  ]);
  expect(missing).toEqual([]);
});
