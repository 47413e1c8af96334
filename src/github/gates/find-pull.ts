import type { Gate, Offer } from "../../core/records.ts";
import type { Pull } from "../forge.ts";
import type { Stage } from "../stage.ts";

export function baseOf(offer: Offer, { snapshot, defaultBranch }: Omit<Stage, "forge">): string {
  return offer.kind === "work" ? defaultBranch : snapshot.branch;
}

/** The pull request that someone opened from the gate's branch, even if it is already merged or closed. */
export async function findPull(gate: Gate, stage: Stage): Promise<Pull | undefined> {
  const { forge, snapshot } = stage;
  if (!gate.offer) return undefined;
  const earlier = snapshot.state.projects.get(gate.project ?? "")?.progress.threads ?? [];
  const numbers = await forge.pullsFrom(gate.offer.branch, baseOf(gate.offer, stage));
  for (const number of numbers.slice(0, 5)) {
    const pull = await forge.pull(number);
    if (pull.head.isFork) continue;
    if (pull.state === "open") return pull;
    // A branch's name may have been used before, and an old ending is no answer to this gate.
    // Clocks differ, so the time says nothing of one that the project already knows.
    const isThisWork = pull.head.commit === gate.offer.head;
    const isNew = Date.parse(pull.createdAt) >= Date.parse(gate.created);
    if (earlier.includes(number) ? isThisWork && pull.state === "merged" : isThisWork || isNew) return pull;
  }
  return undefined;
}
