import { context } from "@actions/github";
import type { Fact } from "../core/facts.ts";
import { projectRequest } from "../engine/operations/start-project.ts";
import type { Snapshot } from "../store/snapshot.ts";

/** What an event adds to the tick. But for a goal, it is only a hint: the work itself is found in git. */
export interface Event {
  onlyDispatches: boolean;
  isDry: boolean;
  defaultBranch?: string;
  /** The job that this run was woken for, and the issue or pull request that something happened on. */
  job?: string;
  thread?: number;
  goal?: { text: string; workflow?: string };
  /** The person who caused it, as `@login`. */
  actor?: string;
  isPush: boolean;
}

export function readEvent(): Event {
  const { eventName, payload, actor } = context;
  const sent = eventName === "repository_dispatch" ? (payload.client_payload ?? {}) : {};
  const inputs = eventName === "workflow_dispatch" ? (payload.inputs ?? {}) : {};
  const thread = payload.issue?.number ?? payload.pull_request?.number ?? sent.thread;
  return {
    onlyDispatches: eventName.startsWith("pull_request"),
    isDry: String(inputs.dry_run) === "true",
    defaultBranch: payload.repository?.default_branch,
    job: typeof sent.job === "string" ? sent.job : undefined,
    thread: Number.isSafeInteger(thread) && thread > 0 ? thread : undefined,
    goal: inputs.goal?.trim() ? { text: inputs.goal, workflow: inputs.workflow } : undefined,
    actor: /^[\w-]+$/.test(actor ?? "") ? `@${actor}` : undefined,
    isPush: eventName === "push",
  };
}

/** A request that cannot be carried out fails the run, but only after the rest of the tick. */
export function requestsIn({ goal, actor, isPush }: Event, snapshot: Snapshot): { facts: Fact[]; refusal?: unknown } {
  if (isPush && actor) return { facts: [{ kind: "pushed", by: actor }] };
  if (!goal) return { facts: [] };
  try {
    // A re-run has the same id, and so starts no second project.
    return {
      facts: [
        projectRequest(snapshot, { key: `run-${context.runId}`, goal: goal.text, workflow: goal.workflow, by: actor }),
      ],
    };
  } catch (refusal) {
    return { facts: [], refusal };
  }
}
