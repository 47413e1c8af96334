import { Document, visit } from "yaml";

const SIMPLE_KEY = /^[a-z][a-z0-9_]{0,60}$/;
/** Printable ASCII with no quote, backslash or `#`, that starts as a word, a mention or code does. */
const SIMPLE_TEXT = /^[\w@`][ !$-&(-[\]-~]*(?<! )$/;
const NOT_TEXT = /^(null|true|false|[\d.]+(e[+-]?\d+)?|0[xo][\da-f]+)$/i;

/** One top-level key, as lines of YAML. */
export function render(key: string, value: unknown, style: "block" | "quoted"): string {
  return renderSimply(key, value, "") ?? renderAnything(key, value, style);
}

/** The same text as the library gives, many times faster, for most of what the records hold. */
function renderSimply(key: string, value: unknown, indent: string): string | undefined {
  if (!SIMPLE_KEY.test(key) || NOT_TEXT.test(key)) return undefined;
  const inner = `${indent}  `;
  if (typeof value !== "object") {
    const text = scalar(value);
    return text && `${indent}${key}: ${text}\n`;
  }
  const lines = Array.isArray(value) ? joined(value.map((item) => listItem(item, inner))) : members(value, inner);
  return lines && `${indent}${key}:\n${lines}`;
}

function listItem(item: unknown, indent: string): string | undefined {
  const text = typeof item === "object" ? members(item, `${indent}  `)?.trim() : scalar(item);
  return text && `${indent}- ${text}\n`;
}

function members(map: object | null, indent: string): string | undefined {
  const entries = Object.entries(map ?? {}).filter(([, value]) => value !== undefined);
  return joined(entries.map(([key, value]) => renderSimply(key, value, indent)));
}

function joined(lines: (string | undefined)[]): string | undefined {
  return lines.length > 0 && !lines.includes(undefined) ? lines.join("") : undefined;
}

function scalar(value: unknown): string | undefined {
  if (typeof value === "boolean" || (Number.isFinite(value) && !Object.is(value, -0))) return String(value);
  if (typeof value !== "string" || !SIMPLE_TEXT.test(value) || NOT_TEXT.test(value)) return undefined;
  return /^[@`]|:( |$)/.test(value) ? `"${value}"` : value;
}

/** Text that YAML holds exactly without escapes: nothing invisible, and no space at the start or at a line's end. */
function isTidy(text: string): boolean {
  return !/^\s|:[^\S \n]|[^\S\n](\n|$)|\n\n$|[^\P{C}\n]|[\u2028\u2029]/u.test(text);
}

export function renderAnything(key: string, value: unknown, style: "block" | "quoted"): string {
  const document = new Document({ [key]: value }, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(role, node) {
      if (typeof node.value !== "string") return;
      const multiline = node.value.includes("\n");
      if (!isTidy(node.value) || node.value === "<<" || (multiline && (style === "quoted" || role === "key"))) {
        node.type = "QUOTE_DOUBLE";
      } else if (multiline) node.type = "BLOCK_LITERAL";
    },
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
}
