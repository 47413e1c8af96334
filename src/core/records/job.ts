import type { Spend } from "../spend.ts";
import type { Target } from "../target.ts";

export const JOB_STATUSES = ["queued", "running", "waiting", "completed", "failed", "aborted"] as const;
export const OUTCOMES = ["done", "noop", "blocked"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** Why a job failed, which decides what comes next. `stuck` is one that no retry can mend. */
export const JOB_FAULTS = [
  "error",
  "conflict",
  "capped",
  "deferred",
  "halted",
  "interrupted",
  "cancelled",
  "stuck",
] as const;
export type JobFault = (typeof JOB_FAULTS)[number];

/** A `step` is a todo that its project's node works through, and a `todo` is one that stands alone. */
export const JOB_CAUSES = ["phase", "step", "repair", "todo", "route", "spawn", "schedule", "chat"] as const;
export const WAITS = ["person", "parent", "child"] as const;
export type Wait = (typeof WAITS)[number];

export interface Letter {
  kind: "message" | "question" | "result";
  from: string;
  text: string;
}

export interface Job {
  id: string;
  status: (typeof JOB_STATUSES)[number];
  /** A command's job has none. */
  bot?: string;
  cause: (typeof JOB_CAUSES)[number];
  /** Whose budget it spends. Only a job with a `visit` is the project's own. */
  project?: string;
  node?: string;
  visit?: number;
  /** The todo that it does, or those that it routes. */
  todos: string[];
  /** What it was asked, by whom, and in which issue or pull request. */
  message?: string;
  by?: string;
  thread?: number;
  comment?: number;
  /** The schedule that it runs for, what that has it read, and where its result goes. */
  schedule?: string;
  skill?: string;
  inputs?: string[];
  target?: Target;
  /** The nodes that a repair may choose from. */
  choices: string[];
  parent?: string;
  /** An async child's parent, and all above that. They may have finished, and an abort of one still reaches it. */
  ancestors?: string[];
  depth: number;
  /** How many more jobs it and its children may spawn, and the money that it may use and has handed on. */
  spawns?: number;
  allowance?: number;
  given: number;
  waits_for?: Wait;
  /** How often it has waited for other jobs since a person last answered it. */
  waits?: number;
  question?: string;
  /** What it has yet to hear. */
  inbox: Letter[];
  transcript?: string;
  /** The project that brings its file changes to a pull request. */
  delivery?: string;
  attempt: number;
  queued: string;
  not_before?: string;
  woken?: string;
  wakes: number;
  started?: string;
  /** An aborted job keeps its claim until its runner reports what it spent. */
  claim?: Claim;
  run_url?: string;
  /** The span that its runs hang below, as a W3C trace context. */
  traceparent?: string;
  ended?: string;
  model?: string;
  /** A digest of the definitions that it last started under. */
  definitions?: string;
  outcome?: Outcome;
  branch?: number;
  exit_code?: number;
  /** The report that its node wants. */
  output?: string;
  /** What it spent while its project could not be read, and so could not be charged. */
  owed?: Spend;
  /** The report that it wrote, and the branch that took its file changes. */
  report?: string;
  work?: string;
  fault?: JobFault;
  error?: string;
  retry_at?: string;
  cost: Spend;
  turns: number;
  steps: string[];
  result: string;
}

export interface Claim {
  nonce: string;
  expires: string;
  /** The money that is reserved, which is the job's cap. */
  usd: number;
  holder: Holder;
}

export type Holder =
  | { kind: "run"; id: number; attempt: number }
  /** `host` names the place in which `pid` means something, and `born` tells two uses of one pid apart. */
  | { kind: "process"; host: string; pid: number; born?: string };

/** It belongs to no node, todo or thread, so it keeps its id and budget through retries, and delivers its own changes. */
export function standsAlone({ cause }: Job): boolean {
  return cause === "spawn" || cause === "schedule";
}

export function isLive(job: Pick<Job, "status">): boolean {
  return job.status === "queued" || job.status === "running" || job.status === "waiting";
}

/** The id of the todo that a job does. `todos` holds keys, which start with the project. */
export function todoIdOf({ todos }: Pick<Job, "todos">): string | undefined {
  return todos[0]?.split("/")[1];
}
