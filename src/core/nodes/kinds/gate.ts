import { reachGate } from "../../projects/reach-gate.ts";
import type { GateNode } from "../graph/gate.ts";
import type { NodeKind } from "../node-kind.ts";

export const gate: NodeKind<GateNode> = {
  reach: reachGate,
  rehearsal: { outcomes: () => ["approve", "changes", "reject"] },
  looks: { outline: "hexagon", sign: "◆", title: (node) => `${node.gate} gate`, text: (node) => node.task },
};
