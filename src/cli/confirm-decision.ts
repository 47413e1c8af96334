import type { Verdict } from "../core/facts.ts";
import type { Gate } from "../core/records.ts";
import type { Conversation } from "../engine/agents/desk.ts";
import type { LocalSquad } from "../engine/open-local.ts";
import { answerGate, wholeWords } from "../engine/operations/answer.ts";
import { describeGates } from "./describe/gates.ts";
import { note } from "./print.ts";

const VERBS: Record<Verdict, string> = { approve: "Approve", changes: "Ask for changes at", reject: "Reject" };

/** Shows a decision that a bot passes on, and carries it out only on the person's own yes. */
export function confirmDecision(squad: LocalSquad, ask: (question: string) => Promise<string>): Conversation["decide"] {
  const { runtime, around, checkout } = squad;
  return async (gate, verdict, given) => {
    const words = wholeWords(await around.filter.redact(given));
    const by = await squad.whoAmI();
    const shown = await describeGates([gate], checkout, await around.read({ fetch: false }));
    note(`\n${VERBS[verdict]} this gate, as ${by}:\n${shown}`);
    if (words) note(`With the words: ${JSON.stringify(words)}`);
    const consequence = consequenceOf(gate, verdict, squad);
    if (consequence) note(consequence);
    if (!/^y(es)?$/i.test((await ask("Do it? [y/N] ")).trim())) return "The person did not confirm. Nothing changed.";

    const { outcome } = await answerGate(runtime, around, { gate: gate.id, verdict, words, by });
    await squad.handOff(outcome);
    const next = around.onGitHub ? [] : ["Work that is now due starts when the person runs `forgeline run`."];
    const lines = outcome.commits.flatMap((commit) => commit.lines);
    return ["The person confirmed it.", ...lines, ...outcome.failures, ...next].join("\n");
  };
}

function consequenceOf({ offer }: Gate, verdict: Verdict, { around }: LocalSquad): string | undefined {
  return verdict === "approve" && offer && !around.onGitHub ? `This merges the branch ${offer.branch}.` : undefined;
}
