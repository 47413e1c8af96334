import { posix } from "node:path";
import { unescape as percentDecoded } from "node:querystring";
import { fromMarkdown } from "mdast-util-from-markdown";
import { isPair, parseDocument, visit } from "yaml";
import { lineAt } from "../../files/syntax/flaw.ts";

export interface Link {
  written: string;
  line: number;
  /** Where it may lead, from the repository's root. It holds if any of these is there. */
  targets: string[];
  /** If not, it may be a label or a site's address, and counts only if it led to a file before. */
  isCertain: boolean;
}

const PAGE = /\.(md|mdx|markdown)$/i;
const PAGE_ENDING = /\.(md|mdx|markdown|rst|ipynb|qmd|html)$/i;
const YAML_NAVIGATION = /(^|\/)(mkdocs|_?toc|_quarto|\.nav)\.ya?ml$|(^|\/)\.pages$|(^|\/)_data\/nav\w*\.ya?ml$/;
const SIDEBARS = /(^|\/)sidebars\.([cm]?[jt]s|json)$/;
const CODE_NAVIGATION = /(^|\/)(\.vitepress\/config\.m?[jt]s|(docs|mint)\.json)$/;

export function holdsLinks(path: string): boolean {
  return [PAGE, YAML_NAVIGATION, SIDEBARS, CODE_NAVIGATION].some((kind) => kind.test(path));
}

export function linksIn(file: string, text: string): Link[] {
  const read = PAGE.test(file) ? inMarkdown : YAML_NAVIGATION.test(file) ? inYaml : inCode;
  return read(file, text).flatMap(({ written, line, folders, isCertain }) => {
    const path = percentDecoded(written.replace(/[#?].*/s, ""));
    if (!path || /^([a-z][\w+.-]*:|\/\/)|[{}*]/i.test(path)) return [];
    const isRooted = path.startsWith("/");
    const targets = (isRooted ? [...folders, ...foldersAbove(file)] : folders).map((folder) =>
      posix.join(folder, path).replace(/\/$/, ""),
    );
    // GitHub gives a meaning to links that climb out of the repository, such as ../../issues.
    return [{ written, line, targets, isCertain: isCertain && !isRooted && !targets[0]?.startsWith("..") }];
  });
}

/** Tells whether a link holds among these files. A site serves a page without its ending, or as HTML. */
export function placesOf(files: string[], texts: ReadonlyMap<string, string>): (link: Link) => boolean {
  const places = new Set(files.flatMap((file) => [file, ...foldersAbove(file)]));
  for (const file of files.filter((file) => PAGE_ENDING.test(file))) {
    const bare = file.replace(PAGE_ENDING, "");
    // Docusaurus drops the numbers that order files, and takes a page's name from its front matter.
    const unnumbered = bare.replace(/(?<=^|\/)\d+[-_. ]+/g, "");
    const id = /^---\r?\n(?:(?!---).*\r?\n)*?id: *["']?([\w.-]+)/.exec(texts.get(file) ?? "")?.[1];
    places.add(bare).add(`${bare}.html`).add(unnumbered);
    if (id) places.add(posix.join(posix.dirname(unnumbered), id));
  }
  return ({ targets }) => targets.some((target) => places.has(target));
}

type Found = Omit<Link, "targets"> & { folders: string[] };

function foldersAbove(file: string): string[] {
  const folder = posix.dirname(file);
  return folder === "." ? ["."] : [folder, ...foldersAbove(folder)];
}

interface MarkdownNode {
  type: string;
  url?: string;
  value?: string;
  children?: MarkdownNode[];
  position?: { start: { line: number } };
}

function inMarkdown(file: string, text: string): Found[] {
  const foldersFor = (written: string) => {
    // Docsify reads its navigation from the site's root, wherever the file is.
    if (/(^|\/)_(sidebar|navbar)\.md$/.test(file)) return foldersAbove(file);
    // A site that serves a page as a folder reads an address from inside that folder.
    const isAddress = !posix.extname(written.replace(/[#?].*/s, ""));
    return [posix.dirname(file), ...(isAddress ? [file.replace(PAGE, "")] : [])];
  };
  const walk = ({ type, url, value = "", children = [], position }: MarkdownNode): Found[] => {
    const inTags = type === "html" ? value.replace(/<!--.*?-->/gs, "").matchAll(/\s(?:href|src)=["']([^"']+)/g) : [];
    // A footnote reads as a definition, whose address is the note's first word.
    const isFootnote = type === "definition" && !/[./]\w/.test(url ?? "");
    const urls = [...(url && !isFootnote ? [url] : []), ...[...inTags].map(([, address = ""]) => address)];
    const line = position?.start.line ?? 1;
    return [
      ...urls.map((written) => ({ written, line, folders: foldersFor(written), isCertain: true })),
      ...children.flatMap(walk),
    ];
  };
  return walk(fromMarkdown(text));
}

function inYaml(file: string, text: string): Found[] {
  const document = parseDocument(text);
  const isMkdocs = posix.basename(file).startsWith("mkdocs");
  const folder = posix.join(posix.dirname(file), isMkdocs ? String(document.get("docs_dir") ?? "docs") : "");
  const found: Found[] = [];
  visit(document, {
    Scalar(key, { value, range }, above) {
      const keys = above.filter(isPair).map((pair) => String(pair.key));
      if (key === "key" || typeof value !== "string" || (isMkdocs && keys[0] !== "nav")) return;
      const isLabel = /^(title|name|caption|text)$/.test(keys.at(-1) ?? "");
      const isCertain = PAGE.test(value) || /^(root|file)$/.test(keys.at(-1) ?? "");
      if (!isLabel) found.push({ written: value, line: lineAt(text, range?.[0] ?? 0), folders: [folder], isCertain });
    },
  });
  return found;
}

/** The file is never run, so its quoted strings stand for its entries. */
function inCode(file: string, text: string): Found[] {
  const folder = posix.dirname(file);
  const isSidebars = SIDEBARS.test(file);
  const folders = isSidebars ? [`${folder}/docs`, `${folder}/../docs`] : [folder.replace(/\.vitepress$/, ".")];
  const tokens = /\/\/.*|\/\*[\s\S]*?\*\/|keywords["']?:\s*\[[^\]]*\]|(["'`])((?:\\.|(?!\1)[^\\\n])*)\1(\s*:)?/g;
  return [...text.matchAll(tokens)].flatMap(({ 2: written, 3: isKey, index }) => {
    if (!written || isKey) return [];
    const lead = text.slice(Math.max(0, index - 200), index);
    const isCertain = isSidebars && /([[,]|\bid["']?:)\s*$/.test(lead);
    const isLabel = /\b(label|text|title|group|type)["']?:\s*$/.test(lead);
    return isLabel ? [] : [{ written, line: lineAt(text, index), folders, isCertain }];
  });
}
