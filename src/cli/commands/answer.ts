import type { Verdict } from "../../core/facts.ts";
import { answerGate } from "../../engine/operations/answer.ts";
import { gateView } from "../../engine/views.ts";
import type { Run } from "../command.ts";
import { openRuntime } from "../open-runtime.ts";

export function answerCommand(verdict: Verdict): Run {
  return async (invocation) => {
    const { runtime, around, whoAmI, conclude } = await openRuntime(invocation);
    const [name = "", ...words] = invocation.args;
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
