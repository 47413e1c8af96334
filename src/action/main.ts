import { Failure } from "../core/failure.ts";
import { failStep, log } from "./log.ts";
import { locateRepository, openRepository } from "./open-repository.ts";
import { type Event, readEvent } from "./read-event.ts";

async function main(): Promise<void> {
  const event = readEvent();
  // A pull request may choose the workflow file that this run came from, so the run must not be trusted with work.
  if (event.onlyDispatches) return dispatchSweep(event);
  const repository = await openRepository(event, preloader(event));
  await repository.fetch([repository.defaultBranch]);
  await (await import("./run-tick.ts")).runTick(event, repository);
}

async function dispatchSweep({ isDry, thread = 0 }: Event): Promise<void> {
  if (!isDry) await (await import("../github/rest/rest-forge.ts")).restForge(locateRepository()).dispatch({ thread });
  log(isDry ? "A real run would dispatch a sweep." : "Dispatched a sweep.");
}

/** Each time that git waits for the network, this loads what the run needs next. */
function preloader({ job }: Event): () => void {
  const loads = [
    () => import("./run-tick.ts"),
    // Node loads its HTTP client when one of its classes is first used.
    async () => new Headers(),
    async () => job && import("../engine/jobs/run-bot.ts"),
  ];
  // What fails to load here fails again where it is needed.
  return () =>
    loads
      .shift()?.()
      .catch(() => {});
}

// Node exits with 0 when nothing is left to wait for, even if the run never got to its end.
const stalled = () => failStep(new Failure("The run stopped before its end. The next one takes up its work."));
process.once("beforeExit", stalled);
main()
  .catch(failStep)
  .finally(() => process.off("beforeExit", stalled));
