import { context } from "@actions/github";
import type { Fact } from "../core/facts.ts";
import { Failure } from "../core/failure.ts";
import { ownKey, spawnRequest } from "../engine/operations/spawn.ts";
import { projectRequest } from "../engine/operations/start-project.ts";
import type { Runtime } from "../engine/runtime.ts";
import { isRelayed } from "../github/relayed-events.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { log } from "./log.ts";

/** What an event adds to the tick. But for a goal or a spawn, it is only a hint: the work itself is found in git. */
export interface Event {
  onlyDispatches: boolean;
  isDry: boolean;
  defaultBranch?: string;
  /** The job that this run was woken for, and the issue or pull request that something happened on. */
  job?: string;
  thread?: number;
  goal?: { text: string; workflow?: string };
  /** As it was sent, by a person or by any outside system. */
  spawn?: { bot?: unknown; message?: unknown; key?: unknown };
  /** The person who caused it, as `@login`. */
  actor?: string;
  isPush: boolean;
}

export function readEvent(): Event {
  const { eventName, payload, actor } = context;
  const sent = eventName === "repository_dispatch" ? (payload.client_payload ?? {}) : {};
  const inputs = eventName === "workflow_dispatch" ? (payload.inputs ?? {}) : {};
  const pull = payload.pull_request ?? (payload.workflow_run ?? payload.check_suite)?.pull_requests?.[0];
  const thread = payload.issue?.number ?? pull?.number ?? sent.thread;
  return {
    onlyDispatches: isRelayed(eventName),
    isDry: String(inputs.dry_run) === "true",
    defaultBranch: payload.repository?.default_branch,
    job: typeof sent.job === "string" ? sent.job : undefined,
    thread: Number.isSafeInteger(thread) && thread > 0 ? thread : undefined,
    goal: inputs.goal?.trim() ? { text: inputs.goal, workflow: inputs.workflow } : undefined,
    spawn: [sent, inputs].find(({ bot, message, key }) => bot || message || key),
    actor: /^[\w-]+$/.test(actor ?? "") ? `@${actor}` : undefined,
    isPush: eventName === "push",
  };
}

/** A request that cannot be carried out fails the run, but only after the rest of the tick. */
export async function requestsIn(event: Event, runtime: Runtime, snapshot: Snapshot) {
  const { goal, spawn, actor, isPush } = event;
  const facts: Fact[] = isPush && actor ? [{ kind: "pushed", by: actor }] : [];
  // A re-run has the same id, and so starts nothing a second time.
  const key = `run-${context.runId}`;
  try {
    if (goal) facts.push(projectRequest(snapshot, { key, goal: goal.text, workflow: goal.workflow, by: actor }));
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
