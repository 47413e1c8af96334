import { getBooleanInput, getInput } from "@actions/core";
import { context } from "@actions/github";
import { isRelayed } from "../github/relayed-events.ts";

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
    isDry: (getInput("dry-run") !== "" && getBooleanInput("dry-run")) || String(inputs.dry_run) === "true",
    defaultBranch: payload.repository?.default_branch,
    job: typeof sent.job === "string" ? sent.job : undefined,
    thread: Number.isSafeInteger(thread) && thread > 0 ? thread : undefined,
    goal: inputs.goal?.trim() ? { text: inputs.goal, workflow: inputs.workflow } : undefined,
    spawn: [sent, inputs].find(({ bot, message, key }) => bot || message || key),
    actor: /^[\w-]+$/.test(actor ?? "") ? `@${actor}` : undefined,
    isPush: eventName === "push",
  };
}
