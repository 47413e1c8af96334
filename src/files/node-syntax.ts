import * as v from "valibot";
import type { NodeBase } from "../core/nodes/in-graph.ts";
import { flag, positiveCount } from "./scalars.ts";
import { filledText } from "./shared-schemas.ts";

/** How a kind of node is written. */
export interface NodeSyntax<Node, Schema extends NodeSchema = NodeSchema> {
  /** What messages call it. */
  name: string;
  schema: Schema;
  /** Of each of its `branches`. */
  branch?: NodeSchema;
  /** Where `max_visits` is left out. */
  maxVisits: number;
  build(typed: v.InferOutput<Schema>, context: NodeContext): Omit<Node, keyof NodeBase>;
}

type NodeSchema = v.ObjectSchema<v.ObjectEntries, undefined>;

export interface NodeContext {
  id: string;
  line: number;
  /** The bot of a task that names none. */
  bot: string;
  /** Reports an error at one of the node's keys. */
  refuse(key: string, message: string): void;
}

export const common = { max_visits: v.optional(positiveCount), description: v.optional(v.unknown()) };
/** A key with this schema leads to another node, and is checked as such. */
export const next = v.optional(filledText);
export const terminal = v.optional(flag);

export function refuseSecondWayOn(ways: Record<string, unknown>, { refuse }: NodeContext): void {
  const [first, second] = Object.keys(ways).filter((key) => ways[key]);
  if (second) refuse(second, `has both "${first}" and "${second}". Keep one.`);
}
