import type { ChangedFile, Listing } from "./git-terms.ts";
import type { Spend } from "./spend.ts";

// A record's keys are its file's keys, which is why they are in snake case. Times are ISO strings.

/** What happens: the live records, as one commit holds them. */
export interface State {
  control: Control;
  projects: ReadonlyMap<string, Project>;
  /** By `project/id`. */
  todos: ReadonlyMap<string, Todo>;
  jobs: ReadonlyMap<string, Job>;
  gates: ReadonlyMap<string, Gate>;
  notices: ReadonlyMap<string, Notice>;
  /** Projects and todos whose files cannot be read. They are left alone, with their jobs and gates. */
  broken: ReadonlySet<string>;
  /** All that is in the state folder but the archive, by path within it. */
  files: Listing;
}

export const FORMAT = 1;

/** What holds for the whole squad. */
export interface Control {
  format: number;
  paused: boolean;
  serial: number;
  /** The newest `/pause all` or `/resume all` comment that was carried out. */
  last_command: number;
  today?: { day: string; cost: Spend; extra_usd: number; declined: boolean };
  /** Files on the default branch that a separate state branch has taken over. */
  adopted: string[];
  /** The newest requests that were carried out, so that a repeat of one is not. */
  requests: string[];
}

export const PROJECT_STATUSES = ["active", "waiting", "blocked", "paused", "done", "cancelled"] as const;
export type ProjectStatus = (typeof PROJECT_STATUSES)[number];

export interface Project {
  id: string;
  title: string;
  workflow: string;
  phase: string;
  status: ProjectStatus;
  started_by?: string;
  /** Runs every task, in place of the bots that the workflow names. */
  bot?: string;
  goal: string;
  progress: Progress;
}

/** The engine's own account of a project, kept apart so that `project.md` stays short and the user's. */
export interface Progress {
  /** As the engine left them. A `project.md` that differs was steered by hand. */
  phase?: string;
  status?: ProjectStatus;
  /** The id of the request that started the project, which a replay repeats. */
  request?: string;
  /** Numbers the project's jobs and gates. */
  serial: number;
  /** Failed attempts in this visit, and what stopped the last. */
  attempts: number;
  setback?: string;
  cost: Spend;
  extra_usd: number;
  /** Nodes that a person allowed another `max_visits`, once for each time. */
  extra_visits: string[];
  /** The work branch, once there is work on it, and its open pull request. */
  branch?: string;
  pull?: WorkPull;
  /** The report that the todos were made from, and the visit in which they were. */
  planned?: { blob: string; visit: number };
  check?: CheckRun;
  /** The issue that the project came from, and what its progress comment last said. */
  home?: { thread: number; told?: string };
  threads: number[];
  /** The newest comments that were taken as a command, and as an answer. */
  last_command: number;
  last_answer?: number;
  ended?: string;
  reports: string[];
  notes: Note[];
  /** Empty until the project starts. Its length is the number of the current visit. */
  trail: Visit[];
}

export interface Visit {
  node: string;
  at: string;
  by?: string;
  result?: string;
  /** Of a gate. */
  approved?: boolean;
  /** Project Runner was asked what to do about this visit. */
  repaired?: boolean;
}

/** The last run of the `check` command. */
export interface CheckRun {
  command: string;
  exit_code: number;
  report: string;
  /** Of the source that it passed on, which need not be checked again. */
  fingerprint?: string;
  /** Files have changed since. */
  stale: boolean;
}

/** A person's words, which later jobs read. */
export interface Note {
  by: string;
  node: string;
  visit: number;
  text: string;
}

/** A work branch's pull request outlives each gate on it, so it remembers which answers were taken. */
export interface WorkPull {
  number: number;
  url: string;
  node: string;
  last_comment: number;
  last_review: number;
  /** How often the user's CI has sent the work back, and the head on which a person let it fail. */
  ci_rounds: number;
  ci_waived?: string;
}

export const TODO_STATUSES = ["open", "doing", "done", "blocked"] as const;
export type TodoStatus = (typeof TODO_STATUSES)[number];
export const TODO_SYMBOLS: Record<TodoStatus, string> = { open: "⬜", doing: "🟨", done: "✅", blocked: "🚫" };
/** The names of the priorities from 0. */
export const PRIORITIES = ["urgent", "high", "medium", "low"];

/** There may be thousands, so a draft replaces a todo where it would change any other record. */
export type Todo = Readonly<{
  id: string;
  /** Its folder: a project's id, or `inbox`. */
  project: string;
  title: string;
  status: TodoStatus;
  bot?: string;
  for?: "human";
  /** The lowest goes first. Left out, it is 2. */
  priority?: number;
  after: string[];
  /** Its number in the plan that it came from. */
  step?: number;
  /** How many bots' todos lie between it and a person. */
  depth: number;
  job?: string;
  attempts: number;
  setback?: string;
  /** What a person said when it was stuck. */
  advice?: string;
  branch?: string;
  /** The project that brings its file changes to a pull request. */
  delivery?: string;
  result?: string;
  /** What its job wrote besides, by its path in the project's folder. */
  report?: string;
  ended?: string;
  body: string;
}>;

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
export const JOB_CAUSES = ["phase", "step", "repair", "todo", "route", "spawn", "chat"] as const;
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
  ended?: string;
  model?: string;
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

export type Holder = { kind: "run"; id: number; attempt: number } | { kind: "process"; host: string; pid: number };

/** `approval` is a workflow's own gate. The others ask whether to go on after something stopped the work. */
export const GATE_REASONS = [
  "approval",
  "blocked",
  "visits",
  "project-budget",
  "day-budget",
  "model",
  "ci",
  "todo",
  "question",
  "spawn",
] as const;
export const GATE_STATUSES = ["open", "approved", "changes", "rejected", "withdrawn"] as const;

export interface Gate {
  id: string;
  status: (typeof GATE_STATUSES)[number];
  reason: (typeof GATE_REASONS)[number];
  title: string;
  project?: string;
  node?: string;
  visit?: number;
  /** The job that asks, or the todos that are stuck. */
  job?: string;
  todos: string[];
  /** The spawn that did not get done, which approving starts again. */
  spawn?: { bot: string; message: string; by?: string; work?: string };
  created: string;
  /** Of what the gate shows. Changed content gets a new gate. */
  digest: string;
  /** Ties an issue or pull request to this gate and no other. */
  marker: string;
  approvals: number;
  approved_by: string[];
  reports: ShownReport[];
  /** Makes it a pull-request gate. */
  offer?: Offer;
  /** When a run took on showing it. */
  acting?: string;
  issue?: number;
  pull?: number;
  url?: string;
  /** Comments that got a hint. */
  hinted: number[];
  answered_by?: string;
  answer?: string;
  ended?: string;
  summary: string;
}

/** `copy` is the report as the gate shows it, and `previous` as the round before did. */
export interface ShownReport {
  name: string;
  copy: string;
  previous?: string;
}

export type Offer =
  | { kind: "work"; branch: string; head: string; files: ChangedFile[]; more_files: number; cautions: string[] }
  /** The branch adds the report as `copy`. */
  | { kind: "report"; branch: string; head: string; name: string; copy: string };

/** A comment that is owed to an issue or pull request, and the state to leave it in. */
export interface Notice {
  id: string;
  thread: number;
  state?: "open" | "closed";
  created: string;
  acting?: string;
  /** Names a comment that is kept up to date, where any other notice is a comment of its own. */
  updates?: string;
  /** The text holds a model's words. */
  quotes?: boolean;
  text: string;
}

export function hasEnded(project: Project): boolean {
  return project.status === "done" || project.status === "cancelled";
}

export function isLive(job: Job): boolean {
  return job.status === "queued" || job.status === "running" || job.status === "waiting";
}

export function newProgress(): Progress {
  return {
    serial: 0,
    attempts: 0,
    cost: { usd: 0, tokens: 0, unpriced: 0 },
    extra_usd: 0,
    extra_visits: [],
    threads: [],
    last_command: 0,
    reports: [],
    notes: [],
    trail: [],
  };
}

export function todoKey({ project, id }: Pick<Todo, "project" | "id">): string {
  return `${project}/${id}`;
}
