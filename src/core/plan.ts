import type { Settings } from "./definitions.ts";
import type { ThreadSeen } from "./facts.ts";
import type { FileChange, RefUpdate } from "./git-terms.ts";
import type { Gate, Holder, Job, ScheduleEvent, State } from "./records.ts";
import type { Target } from "./target.ts";

/** The process that runs a tick, as far as deciding needs to know it. */
export interface Runner {
  /** Different for every process, so that two claims are never the same commit. */
  nonce: string;
  holder: Holder;
  url?: string;
  /** How many more jobs it takes, which one it was woken for, and which it is fit to run. */
  takes: number;
  prefers?: string;
  accepts(job: Job): boolean;
  /** Jobs whose results it holds and has yet to land. Their claims do not expire meanwhile. */
  results?: string[];
  /** It claims nothing that could outlast this time. */
  until?: string;
  /** It can open issues and write comments. */
  shows: boolean;
  /** Whether it has what it takes to send there. GitHub goes by `shows`. */
  reaches?(target: Target, settings: Settings): boolean;
  /** It can start other runners. */
  wakes: boolean;
}

/** What one turn of the tick means to do: first the commit, and then the effects and the jobs. */
export interface Plan {
  state: Pick<State, "control" | "projects" | "todos" | "jobs" | "gates" | "notices" | "messages" | "schedules">;
  /** Records that leave the live folders for the archive. */
  finished: { jobs: Job[]; gates: Gate[] };
  /** Changes to files that are not records, such as reports. */
  files: ReadonlyMap<string, FileChange>;
  /** Branches that move in the same push as the state. */
  updates: RefUpdate[];
  story: StoryLine[];
  scheduled: ScheduleEvent[];
  effects: Effect[];
  claimed: string[];
  /** Blobs that must be read before there is a plan. One that names any is not to be committed. */
  unread: string[];
}

export interface StoryLine {
  /** A project's or a job's id, `todo <id>`, or `squad`. */
  subject: string;
  /** Never a model's words: a commit message can close issues and mention people. */
  text: string;
}

export type Effect =
  /** `retry` says that an earlier try may have left something to adopt. */
  | { kind: "show-gate"; gate: string; retry: boolean }
  | { kind: "flag-gate"; gate: string; thread: ThreadSeen["thread"] }
  | { kind: "send-notice"; notice: string; retry: boolean }
  | { kind: "send-message"; message: string; until: string }
  | { kind: "offer"; project: string; serial: number; digest: string; report?: string }
  | { kind: "wake"; job: string }
  | { kind: "delete-branch"; branch: string; head: string };
