import { type Outcome, simulate } from "./simulate.ts";

const MOST_TRIES = 1500;

/** Makes ever smaller groups of rolls uneventful, for as long as the same guarantee is still broken. */
export async function shrink(seed: number, failing: Outcome): Promise<Outcome> {
  let [best, rolls, tries] = [failing, failing.rolls, 0];
  for (let size = 256; size >= 1; size = Math.floor(size / 2)) {
    for (let start = 0; start < rolls.length && tries++ < MOST_TRIES;) {
      const outcome = await simulate(seed, new Set(rolls.toSpliced(start, size)));
      if (outcome.violation?.guarantee !== failing.violation?.guarantee) start += size;
      else {
        const used = new Set(outcome.rolls);
        [best, rolls] = [outcome, rolls.filter((roll) => used.has(roll))];
      }
    }
  }
  return best;
}
