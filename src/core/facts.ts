import type { RefUpdate } from "./git-terms.ts";
import type { JobFault, Offer, Outcome } from "./records.ts";
import type { Spend } from "./spend.ts";

/** Something that happened outside the state. Deciding on a fact twice does no more than deciding on it once. */
export type Fact =
  | ProjectRequested
  | CommandGiven
  | JobEnded
  | GateAnswered
  | PullEnded
  | ThreadSeen
  | Offered
  /** Who started the projects that this run finds new. */
  | { kind: "pushed"; by: string }
  | { kind: "abort-requested"; job: string; by: string }
  | { kind: "holder-gone"; job: string; nonce: string; how: "cancelled" | "ended" }
  | { kind: "thread-lost"; number: number }
  | { kind: "closed-unanswered"; number: number }
  | { kind: "hint-needed"; marker: string; thread: number; comment: number; text: string }
  | { kind: "notice-sent"; id: string };

export interface ProjectRequested {
  kind: "project-requested";
  key: string;
  goal: string;
  workflow: string;
  slug?: string;
  by?: string;
}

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
}

export type JobEnding =
  | { kind: "finished"; outcome: Outcome; summary: string; branch?: number; report?: string }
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
  head?: string;
  by: string;
}

/** An issue or pull request of ours, whether just opened or found. */
export interface ThreadSeen {
  kind: "thread-seen";
  marker: string;
  thread: { kind: "issue" | "pull"; number: number; url: string };
}

export interface Offered {
  kind: "offered";
  project: string;
  /** The gate that it was made for, and the content that it shows. */
  serial: number;
  digest: string;
  result:
    | { kind: "ready"; offer: Offer; update?: RefUpdate }
    | { kind: "unchanged" }
    | { kind: "conflict"; files: string[] }
    | { kind: "refused"; reason: string };
}
