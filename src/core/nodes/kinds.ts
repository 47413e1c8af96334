import type { WorkflowNode } from "../definitions.ts";
import { end } from "./kinds/end.ts";
import { gate } from "./kinds/gate.ts";
import { run } from "./kinds/run.ts";
import { task } from "./kinds/task.ts";
import type { NodeKind } from "./node-kind.ts";

const KINDS: { [Node in WorkflowNode as Node["kind"]]: NodeKind<Node> } = { task, gate, run, end };

export function kindOf({ kind }: WorkflowNode): NodeKind<WorkflowNode> {
  return KINDS[kind];
}
