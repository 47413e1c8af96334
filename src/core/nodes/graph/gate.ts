import { exit, type InGraph, type NodeBase } from "../in-graph.ts";

/** A `pr` gate with a report to review shows that report. With none it shows the work branch. */
export interface GateNode extends NodeBase {
  kind: "gate";
  gate: "issue" | "pr";
  task: string;
  review: string[];
  approvals: number;
  /** Left out, the gate is terminal: approval ends the project. */
  next?: string;
  onChanges?: string;
  onReject?: string;
}

export const gate: InGraph<GateNode> = {
  exits: (node) => [
    ...exit(node.next, node.gate === "pr" ? "merged" : "approved"),
    ...exit(node.onChanges, "changes", true),
    ...exit(node.onReject, "rejected", true),
  ],
  canEnd: (node) => !node.next,
  actor: (node) => (node.gate === "pr" ? "a person merges" : "a person approves"),
};
