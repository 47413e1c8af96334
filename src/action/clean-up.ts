import { goneHolders } from "../core/jobs/gone-holders.ts";
import { keptResults } from "../engine/kept-results.ts";
import { tick } from "../engine/tick.ts";
import { failStep } from "./log.ts";
import { openRepository } from "./open-repository.ts";
import { openRun } from "./open-run.ts";
import { readEvent } from "./read-event.ts";

/** After a main step that was cut short: lands the results that it kept, and frees the claims that it still holds. */
export async function cleanUp(): Promise<void> {
  try {
    const event = readEvent();
    const { runtime } = openRun(event, await openRepository(event), "none");
    const snapshot = await runtime.read({ fetch: true });
    const isOurs = (holder: unknown) => JSON.stringify(holder) === JSON.stringify(runtime.runner.holder);
    const facts = goneHolders(snapshot.state, "cancelled", ({ holder }) => isOurs(holder));
    if (facts.length + keptResults(runtime.resultsFolder).all().length > 0)
      await tick(runtime, { snapshot, facts, observe: true });
  } catch (error) {
    await failStep(error);
  }
}
