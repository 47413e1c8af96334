import { context } from "@actions/github";
import { ARCHIVE_AFTER_MS, later } from "../core/deadlines.ts";
import type { Fact } from "../core/facts.ts";
import { Failure } from "../core/failure.ts";
import { ownKey, spawnRequest } from "../engine/operations/spawn.ts";
import { projectRequest } from "../engine/operations/start-project.ts";
import type { Runtime } from "../engine/runtime.ts";
import { findArchivedRequest } from "../store/find-archived.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { log } from "./log.ts";
import { ATTEMPT } from "./open-repository.ts";
import type { Event } from "./read-event.ts";

/** A request that cannot be carried out fails the run, but only after the rest of the tick. */
export async function requestsIn(event: Event, runtime: Runtime, snapshot: Snapshot) {
  const { goal, spawn, actor, isPush } = event;
  const facts: Fact[] = isPush && actor ? [{ kind: "pushed", by: actor }] : [];
  // A re-run has the same id, and so starts nothing a second time.
  const key = `run-${context.runId}`;
  try {
    // By the time of a re-run, the project may be archived and `control.md` may have forgotten its request.
    const since = later(runtime.now(), -ARCHIVE_AFTER_MS);
    const archived = goal && ATTEMPT > 1 && (await findArchivedRequest(runtime.repository, snapshot, { key, since }));
    if (archived) log(`This run has already started the project ${archived}.`);
    else if (goal) facts.push(projectRequest(snapshot, { key, goal: goal.text, workflow: goal.workflow, by: actor }));
    if (spawn) {
      const { bot, message = "" } = spawn;
      if (typeof bot !== "string" || !bot.trim() || typeof message !== "string") {
        throw new Failure(
          'A spawn needs "bot" and "message" as text, such as {"bot": "project-thinker", "message": "Review the README"}.',
        );
      }
      const request = { bot: bot.trim(), message, by: actor ?? "a dispatch" };
      const asked = await spawnRequest(runtime, snapshot, {
        ...request,
        key: spawn.key == null ? key : ownKey(spawn.key),
      });
      if (asked.job && asked.facts.length === 0) log(`This request has already started the job ${asked.job}.`);
      facts.push(...asked.facts);
    }
    return { facts };
  } catch (refusal) {
    return { facts, refusal };
  }
}
