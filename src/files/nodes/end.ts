import * as v from "valibot";
import type { EndNode } from "../../core/nodes/graph/end.ts";
import { common, type NodeSyntax, terminal } from "../node-syntax.ts";

const schema = v.object({ ...common, terminal });

export const end: NodeSyntax<EndNode, typeof schema> = {
  name: "a terminal node with no task",
  schema,
  maxVisits: 5,
  build: () => ({ kind: "end" }),
};
