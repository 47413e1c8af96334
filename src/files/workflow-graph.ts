import type { Workflow, WorkflowNode } from "../core/definitions.ts";
import type { Path } from "./syntax/yaml-data.ts";

/** A name in a node, and the path from the node to where it is written. */
interface Mention {
  name: string;
  path: Path;
}

/** The nodes that a node names. It reads the file's own data, so that a node with other faults is checked too. */
export function targetsIn(data: Record<string, unknown>): Mention[] {
  const branches = Array.isArray(data.branches) ? data.branches : [];
  return [
    ...["next", "on_changes", "on_reject"].map((key) => ({ name: data[key], path: [key] })),
    ...branches.map((branch, index) => ({ name: branch.next, path: ["branches", index, "next"] })),
  ].flatMap(({ name, path }) => (typeof name === "string" && name.trim() ? [{ name: name.trim(), path }] : []));
}

export function reachableFrom(start: string, targets: ReadonlyMap<string, Mention[]>): Set<string> {
  const reached = new Set([start]);
  for (const id of reached) {
    for (const { name } of targets.get(id) ?? []) reached.add(name);
  }
  return reached;
}

export function reportsReadBy(node: WorkflowNode): Mention[] {
  const mentions = (key: string, names: string[] = []) => names.map((name, index) => ({ name, path: [key, index] }));
  if (node.kind === "gate") return mentions("review", node.review);
  if (node.kind !== "task") return [];
  return [...mentions("inputs", node.inputs), ...mentions("todos", node.todos?.from ? [node.todos.from] : [])];
}

export function reportsWrittenBy(nodes: Workflow["nodes"]): string[] {
  return [...new Set([...nodes.values()].flatMap((node) => ("output" in node && node.output) || []))];
}
