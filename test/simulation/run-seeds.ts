import { shrink } from "./shrink.ts";
import { type Outcome, simulate } from "./simulate.ts";

export interface Batch {
  ran: number;
  counts: Outcome["counts"];
  failures: { seed: number; guarantee: string; detail: string }[];
}

export async function runSeeds({
  from,
  to,
  mostFailures,
}: {
  from: number;
  to: number;
  mostFailures: number;
}): Promise<Batch> {
  const batch: Batch = { ran: 0, counts: {}, failures: [] };
  for (let seed = from; seed <= to && batch.failures.length < mostFailures; seed++) {
    const { violation, counts } = await simulate(seed);
    batch.ran++;
    for (const [what, count] of Object.entries(counts)) batch.counts[what] = (batch.counts[what] ?? 0) + count;
    if (violation) batch.failures.push({ seed, ...violation });
  }
  return batch;
}

/** The seed's story, shrunk if it breaks a guarantee. */
export async function explain(seed: number): Promise<string> {
  const whole = await simulate(seed);
  if (!whole.violation) return [...whole.story, `Seed ${seed} passes.`].join("\n");
  const { story, violation, rolls } = await shrink(seed, whole);
  return [
    `Seed ${seed}, shrunk from ${whole.rolls.length} random choices to ${rolls.length}:`,
    ...story,
    `Broken: ${violation?.guarantee}: ${violation?.detail}`,
  ].join("\n");
}
