import type { RefUpdate } from "./git-terms.ts";
import type { PlainWorkflow } from "./projects/workflow-of.ts";
import type { Job, JobFault, Offer, Outcome, Schedule, Todo, Wait } from "./records.ts";
import type { Spend } from "./spend.ts";
import type { Target } from "./target.ts";

/** Something that happened outside the state. Deciding on a fact twice does no more than deciding on it once. */
export type Fact =
  | ProjectRequested
  | RunRequested
  | StepTaken
  | RunReset
  | CommandGiven
  | JobEnded
  | GateAnswered
  | PullEnded
  | ThreadSeen
  | Offered
  | JobRequested
  | JobMessaged
  | ScheduleChanged
  | { kind: "todos-changed"; changes: TodoChange[]; by: string }
  /** Gives every stuck todo a fresh start. */
  | { kind: "todos-retried"; by: string }
  /** The offered branch can no longer be merged, or the user's own CI failed on it. */
  | { kind: "offer-conflicts"; marker: string; files: string[] }
  | { kind: "ci-failed"; marker: string; head: string; name: string; log: string }
  /** Answers a comment that asked for something impossible, once. */
  | { kind: "request-refused"; key: string; thread: number; text: string }
  /** Who started the projects that this run finds new. */
  | { kind: "pushed"; by: string }
  | { kind: "abort-requested"; job: string; by: string }
  | { kind: "holder-gone"; job: string; nonce: string; how: "cancelled" | "ended" }
  /** A request for changes on a gate that was already closed. */
  | { kind: "late-words"; project: string; by: string; words: string; comment: { id: number; thread: number } }
  | { kind: "thread-lost"; number: number }
  | { kind: "closed-unanswered"; number: number }
  | { kind: "hint-needed"; marker: string; thread: number; comment: number; text: string }
  | SendFailed
  | { kind: "message-sent"; id: string }
  | { kind: "notice-sent"; id: string };

export interface ProjectRequested {
  kind: "project-requested";
  key: string;
  goal: string;
  workflow: string;
  slug?: string;
  by?: string;
  /** The issue that it came from, and the comment that asked. */
  thread?: number;
  comment?: number;
}

/** A workflow file that is none of the definitions, and what it holds. */
export interface WorkflowCopy {
  text: string;
  workflow: PlainWorkflow;
}

/** A project in step mode. */
export interface RunRequested {
  kind: "run-requested";
  key: string;
  workflow: string;
  copy?: WorkflowCopy;
  goal: string;
  by: string;
}

/** An order from a step-mode run's caller, about the visit that it saw. */
interface CallerOrder {
  key: string;
  project: string;
  visit: number;
  by: string;
}

export interface StepTaken extends CallerOrder {
  kind: "step-taken";
  result: string;
  branch?: number;
  exitCode?: number;
}

export interface RunReset extends CallerOrder {
  kind: "run-reset";
  copy?: WorkflowCopy;
}

/** A spawn, or with `thread`, a message to the squad on GitHub. */
export interface JobRequested {
  kind: "job-requested";
  key: string;
  bot: string;
  message: string;
  by: string;
  thread?: { number: number; comment: number };
  /** The job that spawns it, with what it hands over of its own limits. */
  parent?: { job: string; nonce: string; depth: number; usd: number; spawns: number };
  /** The conversation that spawns it. */
  target?: Target;
}

/** `job` is the record as it was read, which brings a finished job back. */
export interface JobMessaged {
  kind: "job-messaged";
  job: Job;
  from: string;
  text: string;
  /** The job that pays for a follow-up, and so becomes the parent. */
  parent?: JobRequested["parent"];
}

export interface ScheduleChanged {
  kind: "schedule-changed";
  id: string;
  /** Left out, the schedule is deleted. */
  to?: Schedule;
  /** A bot's `origin` is where it was spoken to. */
  maker: { name: string; bot?: { isLeader: boolean; origin?: Target } };
}

export type TodoFields = Partial<Pick<Todo, "title" | "status" | "bot" | "for" | "priority" | "after">>;

export type TodoChange =
  | { kind: "create"; todo: Pick<Todo, "id" | "project" | "title" | "body"> & TodoFields }
  /** `seen` is what the change was based on. Where someone else has changed that since, theirs stands. */
  | { kind: "update"; key: string; fields: TodoFields; seen?: TodoFields };

export interface CommandGiven {
  kind: "command";
  command: "pause" | "resume" | "cancel";
  /** Left out, the whole squad. */
  project?: string;
  by: string;
  comment?: { id: number; thread: number };
}

export interface JobEnded {
  kind: "job-ended";
  job: string;
  nonce: string;
  ending: JobEnding;
  model?: string;
  cost: Spend;
  turns: number;
  steps: string[];
  /** The job's file changes, or where its branch would not take them, their patch. */
  update?: RefUpdate;
  patch?: string;
  /** The update is for a pull request that someone asked about, whose history is theirs. */
  onPull?: boolean;
  /** What lands with the result, once. */
  todos?: TodoChange[];
  transcript?: string;
  /** How many letters of its inbox it has read. */
  heard?: number;
  /** The children that ran under its claim. What they spent is part of `cost`. */
  children?: { job: Job; transcript: string }[];
}

export type JobEnding =
  | { kind: "finished"; outcome: Outcome; summary: string; branch?: number; report?: string }
  | { kind: "exited"; command: string; code: number; output: string; fingerprint?: string }
  | { kind: "suspended"; on: Wait; question?: string }
  | { kind: "failed"; fault: JobFault; error: string; waitMs?: number };

export type Verdict = "approve" | "changes" | "reject";

export interface GateAnswered {
  kind: "answer";
  marker: string;
  verdict: Verdict;
  by: string;
  words: string;
  /** The newest comment and review that the answer takes in. */
  upTo?: { comment: number; review: number };
}

/** A pull request was merged or closed. Away from GitHub it has no number, only its branch. */
export interface PullEnded {
  kind: "pull-ended";
  how: "merged" | "closed";
  project: string;
  branch: string;
  number?: number;
  /** For a merge with no pull request: the visit in which the branch was offered. */
  visit?: number;
  /** For a pull request: the visit that the project was in when this was read. */
  seenIn?: number;
  head?: string;
  by: string;
}

/** An issue or pull request of ours, whether just opened or found. */
export interface ThreadSeen {
  kind: "thread-seen";
  marker: string;
  thread: { kind: "issue" | "pull"; number: number; url: string };
  /** It has been labelled and assigned. One that is only found may not have been. */
  isFlagged?: boolean;
}

export interface Offered {
  kind: "offered";
  project: string;
  /** The gate that it was made for, and the content that it shows. */
  serial: number;
  digest: string;
  result:
    | { kind: "ready"; offer: Offer; update?: RefUpdate; ifRefused?: { offer: Offer; update?: RefUpdate } }
    | { kind: "unchanged" }
    | { kind: "missing"; branch: string }
    | { kind: "conflict"; files: string[] }
    | { kind: "refused"; reason: string };
}

export interface SendFailed {
  kind: "message-failed";
  id: string;
  /** The end of the claim under which it was tried. */
  until: string;
  error: string;
  /** How many parts have arrived, and how long the service asked to be left alone. */
  parts?: number;
  waitMs?: number;
  isRefusal?: boolean;
}
