import { getBooleanInput, getInput, saveState } from "@actions/core";
import { Failure } from "../core/failure.ts";
import { tick } from "../engine/tick.ts";
import { failStep, log } from "./log.ts";
import { connectForge, openRun } from "./open-run.ts";
import { readEvent, requestsIn } from "./read-event.ts";
import { reportTick } from "./report.ts";

async function main(): Promise<void> {
  const event = readEvent();
  const isDry = (getInput("dry-run") !== "" && getBooleanInput("dry-run")) || event.isDry;
  if (event.onlyDispatches) {
    // A pull request may choose the workflow file that this run came from, so the run must not be trusted with work.
    if (!isDry) await connectForge().dispatch({ thread: event.thread ?? 0 });
    log(isDry ? "A real run would dispatch a sweep." : "Dispatched a sweep.");
    return;
  }

  const run = await openRun(event, "one");
  const snapshot = await run.runtime.read({ fetch: true });
  const { facts, refusal } = await requestsIn(event, run.runtime, snapshot);
  if (isDry) await (await import("./rehearse.ts")).rehearse(run, facts);
  else {
    saveState("working", "true");
    const outcome = await tick(run.runtime, { snapshot, facts, observe: true });
    saveState("finished", "true");
    await reportTick(outcome, run.around);
  }
  if (refusal) throw refusal;
}

// Node exits with 0 when nothing is left to wait for, even if the run never got to its end.
const stalled = () => failStep(new Failure("The run stopped before its end. The next one takes up its work."));
process.once("beforeExit", stalled);
main()
  .catch(failStep)
  .finally(() => process.off("beforeExit", stalled));
