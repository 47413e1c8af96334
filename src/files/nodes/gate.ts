import * as v from "valibot";
import type { GateNode } from "../../core/nodes/graph/gate.ts";
import { common, type NodeSyntax, next, refuseSecondWayOn, terminal } from "../node-syntax.ts";
import { choice, positiveCount } from "../scalars.ts";
import { filledText, reportNames } from "../shared-schemas.ts";

const schema = v.object({
  ...common,
  gate: choice(["issue", "pr"]),
  task: v.optional(filledText),
  review: v.optional(reportNames, []),
  approvals: v.optional(positiveCount, "1"),
  next,
  on_changes: next,
  on_reject: next,
  terminal,
});

export const gate: NodeSyntax<GateNode, typeof schema> = {
  name: "a gate",
  schema,
  maxVisits: 20,
  build(typed, context) {
    const { gate, review, approvals, next, terminal } = typed;
    const { id, refuse } = context;
    refuseSecondWayOn({ next, terminal }, context);
    if (gate === "pr" && review.length > 1) {
      refuse("review", 'is a pull request, which shows one report. Keep one, or use "gate: issue".');
    }
    if (gate === "pr" && approvals > 1) {
      refuse(
        "approvals",
        'is a pull request, which one merge approves. Use "gate: issue", or require reviews on GitHub.',
      );
    }
    const task = typed.task ?? `Approve "${id}"`;
    return {
      kind: "gate",
      gate,
      task,
      review,
      approvals,
      next,
      onChanges: typed.on_changes,
      onReject: typed.on_reject,
    };
  },
};
