import { saveState } from "@actions/core";
import { tick } from "../engine/tick.ts";
import type { GitRepository } from "../store/git/git-repository.ts";
import { openRun } from "./open-run.ts";
import type { Event } from "./read-event.ts";
import { reportTick } from "./report.ts";
import { requestsIn } from "./requests-in.ts";

/** The repository's default branch has just been fetched. */
export async function runTick(event: Event, repository: GitRepository): Promise<void> {
  const run = openRun(event, repository, "one");
  const snapshot = await run.runtime.read({ fetch: true, hasDefault: true });
  const { facts, refusal } = await requestsIn(event, run.runtime, snapshot);
  if (event.isDry) await (await import("./rehearse.ts")).rehearse(run, facts);
  else {
    saveState("working", "true");
    const outcome = await tick(run.runtime, { snapshot, facts, observe: true });
    saveState("finished", "true");
    await reportTick(outcome, run.around);
  }
  if (refusal) throw refusal;
}
