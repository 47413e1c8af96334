import { Composer, CST, type Document, Lexer, LineCounter, type ParsedNode, Parser, visit, type YAMLError } from "yaml";
import { refuseConflictInYaml } from "./conflicts.ts";
import { Flaw } from "./flaw.ts";

export const MAX_DEPTH = 50;
export const TOO_DEEP = `The YAML is nested more than ${MAX_DEPTH} levels deep. Flatten it.`;
export const ODD_SPACE = "This line has a no-break space, as text copied from a web page does. Type a plain space.";
export const MAX_TOKENS = 200_000;

export interface Tree {
  root: ParsedNode | null;
  /** The line in the file, for an offset in the source. */
  lineAt(offset: number): number;
}

/** Parses YAML that starts at `firstLine` of its file. The nodes' ranges are offsets in `source`. */
export function parseYaml(source: string, firstLine: number): Tree {
  refuseConflictInYaml(source, firstLine);
  if (/^\s*```/.test(source))
    throw new Flaw(firstLine, "The YAML is inside a markdown code fence. Delete the lines of backticks.");
  let parsed = compose(source, firstLine);
  if (parsed.error || ISSUE_NUMBER.test(source))
    parsed = composeWithProse(source, firstLine, findProse(source, !!parsed.error));
  const { error, document, lineAt } = parsed;
  if (error) {
    const line = lineAt(error.pos[0]);
    throw new Flaw(line, explain(error, source.split("\n")[line - firstLine] ?? ""));
  }
  return { root: document.contents, lineAt };
}

function compose(source: string, firstLine: number) {
  const lines = new LineCounter();
  const lineAt = (offset: number) => firstLine - 1 + lines.linePos(offset).line;
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  // Feeding the parser by hand stops it at a limit, before the composer recurses.
  function* tokens() {
    let [count, previous] = [0, ""];
    for (const lexeme of new Lexer().lex(source)) {
      yield* parser.next(previous === CST.SCALAR ? lexeme : singleQuoted(lexeme));
      previous = lexeme;
      if (parser.stack.length > MAX_DEPTH + 2) throw new Flaw(lineAt(parser.offset), TOO_DEEP);
      if (++count > MAX_TOKENS) {
        throw new Flaw(lineAt(parser.offset), "The YAML has more than 200,000 tokens. Split it or shorten it.");
      }
    }
    yield* parser.end();
  }
  // The library's own check for repeated keys takes quadratic time.
  const composer = new Composer({ schema: "failsafe", uniqueKeys: false });
  const documents = composer.compose(tokens(), true, source.length);
  const [first, second] = withoutStacks(() => [documents.next().value, documents.next().value] as Document.Parsed[]);
  const document = first as Document.Parsed;
  if (second?.contents && second.contents.range[1] > second.contents.range[0]) {
    throw new Flaw(lineAt(second.range[0]), 'A second YAML document starts here. Remove the "---" or "..." line.');
  }
  const error = document.errors[0] ?? document.warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
  return { document, lineAt, error };
}

/** The library builds a double-quoted text a character at a time, and the collector then has to keep every piece. */
function singleQuoted(lexeme: string): string {
  return /^"[^"'\\\r\n]*"$/.test(lexeme) ? `'${lexeme.slice(1, -1)}'` : lexeme;
}

/** The library makes an Error of every fault, and a stack trace for each would take seconds in a file that is all faults. */
function withoutStacks<T>(action: () => T): T {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return action();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

const PROSE_LINE =
  /(?<=^|\n)(( *(?:- +)?)(?:title|description|argument-hint|task|condition|cron):[ \t]+)(\S[^\r\n]*)(?=(?:\r?\n( +)[^\s#])?)/gi;

/** YAML takes the end of "Fix #12" for a comment. */
export const ISSUE_NUMBER = / #\d/;
const PLAIN_WITH_NUMBER = /^(?!["'[{|>&*!])(?:[^#]|(?<=\S)#)*(?<=^|\S )#\d/;

/** One-line sentences that YAML would refuse or cut short, by offset. */
function findProse(source: string, isBroken: boolean): Map<number, string> {
  const prose = new Map<number, string>();
  for (const { 1: key = "", 2: indent = "", 3: value = "", 4: below = "", index } of source.matchAll(PROSE_LINE)) {
    if (below.length > indent.length) continue;
    if (PLAIN_WITH_NUMBER.test(value) || (isBroken && compose(`key: ${value}\n`, 1).error))
      prose.set(index + key.length, value.trimEnd());
  }
  return prose;
}

/** Hides each sentence from the parser behind a word of the same length, so that every offset still holds. */
function composeWithProse(source: string, firstLine: number, prose: Map<number, string>) {
  const composeHiding = (hidden: Map<number, string>) => {
    const masked = source.replace(PROSE_LINE, (line, key, _indent, value, _below, index) => {
      const length = hidden.get(index + key.length)?.length;
      return length ? key + "x".repeat(length) + value.slice(length) : line;
    });
    const parsed = compose(masked, firstLine);
    const restored = new Map<number, string>();
    visit(parsed.document, {
      Scalar(_, node) {
        const offset = node.range?.[0] ?? -1;
        const sentence = hidden.get(offset);
        if (sentence === undefined) return;
        node.value = sentence;
        restored.set(offset, sentence);
      },
    });
    return { ...parsed, restored };
  };
  const parsed = composeHiding(prose);
  // A line that was not restored is part of a longer text, which must stay as it is.
  return parsed.restored.size === prose.size ? parsed : composeHiding(parsed.restored);
}

function explain({ code, message }: YAMLError, line: string): string {
  if (line.includes("\u00a0")) return ODD_SPACE;
  if (code === "TAB_AS_INDENT" || /^ *\t/.test(line))
    return "YAML does not allow a tab as indentation. Indent with spaces.";
  const cause = message.slice(0, 200);
  return `This is not valid YAML (${cause}). Check the indentation, and put quotes around a value that holds ": " or starts with a symbol.`;
}
