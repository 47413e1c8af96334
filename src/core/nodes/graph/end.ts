import type { InGraph, NodeBase } from "../in-graph.ts";

export interface EndNode extends NodeBase {
  kind: "end";
}

export const end: InGraph<EndNode> = { exits: () => [], actor: () => "" };
