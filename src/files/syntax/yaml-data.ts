import { isAlias, isMap, isScalar, isSeq, type ParsedNode, type YAMLMap } from "yaml";
import { Flaw } from "./flaw.ts";
import { MAX_DEPTH, ODD_SPACE, TOO_DEEP, type Tree } from "./parse-yaml.ts";

export type Path = (string | number)[];

/** Characters and values, counted again at each alias that repeats them. */
export const MAX_EXPANDED_SIZE = 2 * 1024 * 1024;
/** Checking a value costs as much as reading many characters. */
const VALUE_SIZE = 32;

function isAbsent(node: ParsedNode | null): boolean {
  return !node || (isScalar(node) && node.type === "PLAIN" && /^(|~|null|Null|NULL)$/.test(String(node.value)));
}

/** The tree as strings, lists and maps, without absent values, and with its top-level keys in lower case. */
export function dataOf({ root, lineAt }: Tree): Record<string, unknown> {
  const flawAt = (node: ParsedNode, message: string) => new Flaw(lineAt(node.range[0]), message);
  const anchors = new Map<string, { value: unknown; size: number; height: number }>();
  let size = 0;
  let deepest = 0;

  function convert(node: ParsedNode | null, depth: number): unknown {
    if (!node) return undefined;
    if (isAlias(node)) {
      const anchor = anchors.get(node.source);
      if (!anchor) throw flawAt(node, 'A value that starts with "*" must name an earlier anchor. Put it in quotes.');
      size += anchor.size;
      deepest = Math.max(deepest, depth + anchor.height);
      if (size > MAX_EXPANDED_SIZE) throw flawAt(node, "The YAML aliases expand to more than 2 MiB. Use fewer.");
      if (deepest > MAX_DEPTH) throw flawAt(node, TOO_DEEP);
      return anchor.value;
    }
    const before = { size, deepest };
    deepest = depth;
    size += VALUE_SIZE + (isScalar(node) ? String(node.value).length : 0);
    const value = contentOf(node, depth);
    if (node.anchor) anchors.set(node.anchor, { value, size: size - before.size, height: deepest - depth });
    deepest = Math.max(deepest, before.deepest);
    return value;
  }

  function contentOf(node: ParsedNode, depth: number): unknown {
    if (isMap(node)) return convertMap(node, depth);
    if (isSeq(node)) return node.items.map((item) => convert(item, depth + 1)).filter((item) => item !== undefined);
    return isScalar(node) && !isAbsent(node) ? String(node.value) : undefined;
  }

  function convertMap(map: YAMLMap.Parsed, depth: number): Record<string, unknown> {
    const entries = new Map<string, unknown>();
    for (const { key, value } of map.items) {
      if (!isScalar(key)) throw flawAt(key ?? map, 'A key must be plain text. Quote a value that starts with "{".');
      if (key.type === "PLAIN" && /^\s|:\s/.test(String(key.value))) throw flawAt(key, ODD_SPACE);
      const name = depth === 0 ? String(key.value).toLowerCase() : String(key.value);
      if (depth === 0 && /[\p{Cc}\p{Cf}]/u.test(name))
        throw flawAt(key, "This key holds an invisible character, as copied text may. Type it again.");
      if (entries.has(name)) throw flawAt(key, `The key "${name.slice(0, 60)}" appears twice. Keep one.`);
      if (name === "<<" && key.type === "PLAIN")
        throw flawAt(key, 'Merging with "<<" is not supported. Write the keys out.');
      size += name.length;
      entries.set(name, convert(value, depth + 1));
    }
    return Object.fromEntries([...entries].filter(([, value]) => value !== undefined));
  }

  if (!root || isAbsent(root)) return {};
  if (!isMap(root)) throw flawAt(root, 'Expected lines of the form "key: value", with a space after the colon.');
  return convertMap(root, 0);
}

/** Finds the line of the deepest part of a path that exists. */
export function lineFinder({ root, lineAt }: Tree): (path: Path) => number {
  type Child = { offset: number; node: ParsedNode | null };
  const indexes = new Map<ParsedNode | null, Map<string, Child>>();

  function childrenOf(parent: ParsedNode | null): Map<string, Child> {
    const known = indexes.get(parent);
    if (known) return known;
    const children = new Map<string, Child>();
    if (isMap(parent)) {
      for (const { key, value } of parent.items) {
        children.set(parent === root ? String(key).toLowerCase() : String(key), { offset: key.range[0], node: value });
      }
    } else if (isSeq(parent)) {
      for (const node of parent.items) {
        if (!isAbsent(node)) children.set(String(children.size), { offset: node.range[0], node });
      }
    }
    indexes.set(parent, children);
    return children;
  }

  return (path) => {
    let found: Child | undefined;
    for (const step of path) {
      const child = childrenOf(found ? found.node : root).get(String(step));
      if (!child) break;
      found = child;
    }
    return found ? lineAt(found.offset) : 1;
  };
}
