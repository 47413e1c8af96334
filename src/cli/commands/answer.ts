import type { Verdict } from "../../core/facts.ts";
import { answerGate } from "../../engine/operations/answer.ts";
import { gateNamed } from "../../engine/operations/look-up.ts";
import { gateView } from "../../engine/views.ts";
import type { Run } from "../command.ts";
import { openRuntime } from "../open/runtime.ts";
import { refuseEditedReports } from "../unseen-edits.ts";

export function answerCommand(verdict: Verdict): Run {
  return async (invocation) => {
    const { checkout, runtime, around, whoAmI, conclude } = await openRuntime(invocation);
    const [name = "", ...words] = invocation.args;
    if (verdict === "approve") {
      const snapshot = await runtime.read({ fetch: true });
      await refuseEditedReports(checkout, snapshot, await gateNamed(runtime, snapshot, name));
    }
    const { outcome, gate } = await answerGate(runtime, around, {
      gate: name,
      verdict,
      words: words.join(" "),
      by: await whoAmI(),
    });
    const reply = await conclude(outcome);
    return { ...reply, data: { ...reply.data, gate: gateView(gate) } };
  };
}
