import matter from "gray-matter";
import jsYaml from "js-yaml";

const FLAT_LINE = /^[a-z][a-z0-9_-]{0,60}:(?: +(?:[\p{L}\p{N}][^\t]*|"[^"\\]*"|'[^']*'|\[[\w ,./-]*\]))?$/u;

const absent = new jsYaml.Type("tag:yaml.org,2002:null", {
  kind: "scalar",
  resolve: (text) => text === null || /^(~|null|Null|NULL)$/.test(text),
  construct: () => null,
});

function refuseCode(): never {
  throw new Error("Front matter is never code.");
}

// gray-matter hands its options on to js-yaml, and keeps no cache when it is given any.
const OPTIONS = {
  schema: new jsYaml.Schema({ include: [jsYaml.FAILSAFE_SCHEMA], implicit: [absent] }),
  engines: { javascript: refuseCode },
};

/**
 * Reads the common front matter, one simple `key: value` to a line, several times faster than the full parser.
 * Anything else, broken YAML included, gives undefined and is left to that parser.
 */
export function readFlatFrontMatter(front: string): Record<string, unknown> | undefined {
  const lines = front.split("\n").slice(0, -1);
  if (front.length > 10_000 || !lines.every((line) => FLAT_LINE.test(line))) return undefined;
  try {
    const entries = Object.entries(matter(`---\n${front}---`, OPTIONS).data);
    const odd = entries.some(([key, value]) => key === "null" || (Array.isArray(value) && value.includes(null)));
    if (odd) return undefined;
    return Object.fromEntries(entries.filter(([, value]) => value !== null));
  } catch {
    return undefined;
  }
}
