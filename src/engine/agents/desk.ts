import type { ModelMessage } from "ai";
import type { SpanPlace } from "../../core/audit/trace-context.ts";
import type { Bot, JobLimits } from "../../core/definitions.ts";
import type { JobEnding, TodoChange, Verdict } from "../../core/facts.ts";
import type { Gate, Job } from "../../core/records.ts";
import type { Spend } from "../../core/spend.ts";
import type { Target } from "../../core/target.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Shell } from "../../workspace/shell/shell.ts";
import type { FileView, Worktree } from "../../workspace/workspaces.ts";
import type { Submit, Surroundings } from "../runtime.ts";

/** What one job or one turn of a conversation works with. Children that run under it share it. */
export interface Desk {
  around: Surroundings;
  snapshot: Snapshot;
  submit: Submit;
  /** A conversation on this machine looks at the user's own files. */
  worktree: Worktree | FileView;
  shell: Shell;
  signal: AbortSignal;
  /** The claimed job. A conversation on this machine has none. */
  job?: Job;
  conversation?: Conversation;
  /** Aborts `signal` if the job is no longer wanted. */
  look?(): Promise<undefined>;
  /** Who the work is for: `@login`, or a name. */
  by?: string;
  /** They land with the job's result. */
  todos: TodoChange[];
  children: Map<string, SyncChild>;
  /** How many more jobs may be spawned from here. */
  spawns: number;
  /** How many projects were started from here. */
  started: number;
}

/** The person at the other end, when they are there. */
export interface Conversation {
  /** How a later result reaches it. */
  target?: Target;
  sendFile(file: { path: string; caption?: string }): Promise<void>;
  /** Asks the person to confirm a decision, and carries it out if they do. It says what came of it. */
  decide?(gate: Gate, verdict: Verdict, words: string): Promise<string>;
  /** A job that was spawned or followed up, whose result or question should wake the conversation. */
  follow(job: string): void;
  follows(job: string): boolean;
  /** Given to custom tools as part of their context. */
  context?: object;
}

export interface SyncChild {
  job: Job;
  messages: ModelMessage[];
  /** The names of its custom and MCP tools. */
  outside: Set<string>;
}

/** One bot at a desk. */
export interface Agent {
  id: string;
  bot: Bot;
  role: "worker" | "leader" | "child";
  depth: number;
  /** Whether its file changes are kept. */
  writes: boolean;
  /** It runs under its parent's claim. */
  isSync: boolean;
  /** They shrink while it runs, by what it hands to its children. */
  limits: JobLimits;
  deadline: number;
  /** Its own calls, and those of the children that ran under it. */
  spent: Spend;
  spentBelow: Spend;
  /** Passes what a sync child has spent up to its parent. */
  onSpend?(): void;
  /** Set while it is traced. */
  span?: SpanPlace;
}

/** How a bot ends its own run. */
export type Conclusion = Extract<JobEnding, { kind: "finished" | "suspended" }>;
