import * as v from "valibot";
import { nearest } from "../core/suggest.ts";
import { reportName, reportNames } from "./shared-schemas.ts";
import type { Path } from "./syntax/yaml-data.ts";
import { TARGET_KEYS } from "./workflow-node.ts";

// All of this reads the file's own data, so that a node with other faults is checked too.
type Data = Record<string, unknown>;

/** A name in a node, and the path from the node to where it is written. */
interface Mention {
  name: string;
  path: Path;
}

/** The nodes that a node names. */
export function targetsIn(data: Data): Mention[] {
  const branches = Array.isArray(data.branches) ? data.branches : [];
  return [
    ...TARGET_KEYS.map((key) => ({ name: data[key], path: [key] })),
    ...branches.map((branch, index) => ({ name: branch.next, path: ["branches", index, "next"] })),
  ].flatMap(({ name, path }) => (typeof name === "string" && name.trim() ? [{ name: name.trim(), path }] : []));
}

/** The nodes that nothing leads to from the start, less those that only a wrong name cuts off. */
export function unreachable(start: string, targets: ReadonlyMap<string, Mention[]>): string[] {
  const ids = [...targets.keys()];
  const meant = (name: string) => (targets.has(name) ? name : (nearest(name, ids) ?? name));
  const leadsTo = new Map([...targets].map(([id, own]) => [id, own.map(({ name }) => meant(name))]));
  const reached = new Set<string>();
  function reach(id: string): void {
    if (reached.has(id)) return;
    reached.add(id);
    leadsTo.get(id)?.forEach(reach);
  }
  reach(meant(start));
  const cutOff = ids.filter((id) => !reached.has(id));
  const lost = [...reached].filter((id) => !targets.has(id)).length;
  if (lost === 0) return cutOff;

  // A name like no node's may stand for the head of any part that is cut off, but only for one.
  const named = new Set(cutOff.flatMap((id) => leadsTo.get(id) ?? []));
  const heads: string[] = [];
  for (const id of cutOff.toSorted((a, b) => Number(named.has(a)) - Number(named.has(b)))) {
    if (!reached.has(id)) heads.push(id);
    reach(id);
  }
  return heads.length > lost ? heads : [];
}

export function reportsReadBy(data: Data): Mention[] {
  return ["inputs", "review", "todos"].flatMap((key) =>
    v.parse(v.fallback(reportNames, []), data[key] ?? []).map((name, index) => ({ name, path: [key, index] })),
  );
}

/** There is no telling while an output is wrong. */
export function reportsWrittenBy(nodes: Data[]): string[] | undefined {
  const outputs = v.safeParse(
    v.array(reportName),
    nodes.flatMap(({ output }) => output ?? []),
  );
  return outputs.success ? [...new Set(outputs.output)] : undefined;
}
