import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fromMarkdown } from "mdast-util-from-markdown";

export const ROOT = join(import.meta.dirname, "../..");
export const read = (path: string) => readFileSync(join(ROOT, path), "utf8");

export const MANUAL = readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`);
const PAGES = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", ...MANUAL];

const flatten = (node) => [node, ...(node.children ?? []).flatMap(flatten)];
const NODES = PAGES.flatMap((page) => flatten(fromMarkdown(read(page))).map((node) => ({ ...node, page })));

/** The markdown nodes of these types on all pages, each with its `page`. */
export const nodesOf = (...types: string[]) => NODES.filter(({ type }) => types.includes(type));

export const textOf = (node) =>
  flatten(node)
    .map(({ value = "" }) => value)
    .join("");

/** The cells of each row of the table below a heading. `skip` passes over that many tables first. */
export function tableIn(page: string, heading: string, skip = 0): string[][] {
  const [, section] = read(`docs/${page}.md`).split(new RegExp(`^#+ ${heading}$`, "m"));
  const table = section?.match(/(^\|.*\n)+/gm)?.[skip];
  if (!table) throw new Error(`docs/${page}.md has no table below "${heading}".`);
  const [_head, _rule, ...rows] = table.trim().split("\n");
  return rows.map((row) =>
    row
      .slice(1, -1)
      .trim()
      .split(/ *\| */),
  );
}

/** The first word of each code span in a cell. */
export const namesIn = (cell: string) => [...cell.matchAll(/`([\w-]+)[^`]*`/g)].map(([, name]) => name);
