import * as v from "valibot";
import type { WorkflowNode } from "../core/definitions.ts";
import { type NodeContext, type NodeSyntax, next } from "./node-syntax.ts";
import { end } from "./nodes/end.ts";
import { gate } from "./nodes/gate.ts";
import { run } from "./nodes/run.ts";
import { task } from "./nodes/task.ts";
import { flag } from "./scalars.ts";
import { defined } from "./shared-schemas.ts";

type Kind = WorkflowNode["kind"];

export const SYNTAX: { [Node in WorkflowNode as Node["kind"]]: NodeSyntax<Node> } = { task, gate, run, end };

export const NODE_SCHEMAS = Object.fromEntries(Object.entries(SYNTAX).map(([kind, { schema }]) => [kind, schema]));
/** The keys of all kinds, and of all their branches. */
export const NODE_ENTRIES: v.ObjectEntries = Object.assign(
  {},
  ...Object.values(NODE_SCHEMAS).map(({ entries }) => entries),
);
export const BRANCH_KEYS = Object.values(SYNTAX).flatMap(({ branch }) => Object.keys(branch?.entries ?? {}));
/** The keys that name another node. */
export const TARGET_KEYS = Object.keys(NODE_ENTRIES).filter((key) => NODE_ENTRIES[key] === next);

/** A node is of one of these kinds when it has a key of that name. */
const KEYED_KINDS = (Object.keys(SYNTAX) as Kind[]).filter((kind) => kind !== "task" && kind !== "end");

export function kindOf(data: Record<string, unknown>): Kind {
  const keyed = KEYED_KINDS.find((kind) => kind in data);
  if (keyed) return keyed;
  const onlyEnds = v.safeParse(flag, data.terminal).output === true && !("task" in data) && !("bot" in data);
  return onlyEnds ? "end" : "task";
}

/** `typed` is what the kind's schema gave. */
export function nodeOf(kind: Kind, typed: Record<string, unknown>, context: NodeContext): WorkflowNode {
  const { maxVisits, build } = SYNTAX[kind];
  const base = { id: context.id, line: context.line, maxVisits: typed.max_visits ?? maxVisits };
  return defined({ ...base, ...build(typed, context) }) as WorkflowNode;
}
