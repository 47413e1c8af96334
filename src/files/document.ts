import type { Parsed } from "../core/problem.ts";
import { refuseConflictInMarkdown } from "./syntax/conflicts.ts";
import { Flaw, lineAt } from "./syntax/flaw.ts";
import { parseYaml, type Tree } from "./syntax/parse-yaml.ts";
import { readSimpleFrontMatter } from "./syntax/simple-front-matter.ts";
import { decode, splitDocument } from "./syntax/split-document.ts";
import { dataOf, lineFinder, type Path } from "./syntax/yaml-data.ts";

export interface Document {
  /** Strings, lists and maps. Top-level keys are in lower case, and empty values are left out. */
  data: Record<string, unknown>;
  /** With LF line ends, and without the file's final newline. */
  body: string;
  /** The line of the deepest part of the path that exists, or 1. */
  lineOf(path: Path): number;
}

/** Reads markdown with optional front matter. `trustBody` lets the body hold what looks like a merge conflict. */
export function readDocument(file: string, bytes: Uint8Array, options: { trustBody?: boolean } = {}): Parsed<Document> {
  return read(file, bytes, (text) => {
    const { open, front, close, body } = splitDocument(text);
    const firstLine = lineAt(open, open.length);
    if (!options.trustBody) {
      refuseConflictInMarkdown(body, lineAt(text, text.length - body.length));
      if (close && !front && /^[\w-]+:\s/.test(body) && body.includes("\n---"))
        throw new Flaw(firstLine, 'The front matter opens with two lines of "---", which hides its keys. Delete one.');
    }
    const parse = () => parseFrontMatter(front, firstLine);
    const simple = readSimpleFrontMatter(front);
    const trimmed = body.endsWith("\n") ? body.slice(0, -1) : body;
    return simple ? documentOf(simple, trimmed, parse) : documentOfTree(parse(), trimmed);
  });
}

export function readYaml(file: string, bytes: Uint8Array): Parsed<Document> {
  return read(file, bytes, (text) => documentOfTree(parseYaml(text, 1), ""));
}

function read(file: string, bytes: Uint8Array, parse: (text: string) => Document): Parsed<Document> {
  try {
    return {
      value: parse(
        decode(bytes)
          .replace(/^\uFEFF|\r(?=\n)/g, "")
          .replaceAll("\r", "\n"),
      ),
      problems: [],
    };
  } catch (error) {
    if (!(error instanceof Flaw)) throw error;
    return { problems: [{ file, line: error.line, severity: "error", message: error.message }] };
  }
}

/** Keys inside braces have no line of their own, which an edit needs. */
function parseFrontMatter(front: string, firstLine: number): Tree {
  const tree = parseYaml(front, firstLine);
  if (tree.root && front[tree.root.range[0]] === "{") {
    throw new Flaw(firstLine, 'The front matter is inside braces. Write one "key: value" on each line.');
  }
  return tree;
}

function documentOfTree(tree: Tree, body: string): Document {
  return documentOf(dataOf(tree), body, () => tree);
}

function documentOf(data: Document["data"], body: string, parse: () => Tree): Document {
  let find: Document["lineOf"] | undefined;
  return {
    data,
    body,
    lineOf(path) {
      find ??= lineFinder(parse());
      return find(path);
    },
  };
}
