import type { LocalSquad } from "../../engine/open-local.ts";
import { answerGate } from "../../engine/operations/answer.ts";

/** A private repository's gates are shown nowhere, so starting the program again is how a person says "try again". */
export async function retryModel({ runtime, around, whoAmI }: LocalSquad): Promise<void> {
  const { gates } = (await around.read({ fetch: true })).state;
  const gate = gates.values().find(({ reason }) => reason === "model");
  if (gate) await answerGate(runtime, around, { gate: gate.id, verdict: "approve", words: "", by: await whoAmI() });
}
