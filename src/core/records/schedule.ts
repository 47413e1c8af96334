import type { Target } from "../target.ts";

export type ScheduleSource = "settings" | "cli" | "bot";

export const RUN_STATUSES = ["done", "noop", "blocked", "failed", "aborted", "cancelled", "skipped"] as const;

export interface Clock {
  cron: string;
  timezone: string;
}

/** A task that comes due by the clock. */
export interface Schedule extends Clock {
  id: string;
  source: ScheduleSource;
  task: string;
  /** With neither, the leader does the task. */
  bot?: string;
  workflow?: string;
  skill?: string;
  enabled: boolean;
  target?: Target;
  /** The projects' reports that the job reads, and the one that it hands in. */
  inputs?: string[];
  output?: string;
  /** The person or bot that made it, and how deep that bot was, which its jobs keep to. */
  by?: string;
  depth?: number;
  /** Its line in the settings. */
  line?: number;
}

/** Where a schedule stands. */
export interface ScheduleRecord {
  id: string;
  /** The schedule itself, unless the settings define it. */
  own?: Schedule;
  /** A digest of the clock that `next` was worked out from. */
  clock?: string;
  /** The earliest slot that has not run. A disabled schedule has none. */
  next?: string;
  /** The latest slot that was run or skipped, and how many before it were missed. */
  slot?: string;
  missed: number;
  /** The run that has not ended, with its own slot and count of missed ones. */
  job?: string;
  project?: string;
  running_for?: string;
  running_since?: string;
  running_missed?: number;
  /** The last run that ended. */
  result?: ScheduleRun["status"];
  ended?: string;
  summary?: string;
  /** A digest of the `inputs` that the last run read. */
  seen?: string;
}

export interface ScheduleRun {
  slot: string;
  status: (typeof RUN_STATUSES)[number];
  /** A job's id or a project's. */
  run?: string;
  ended: string;
  /** The earlier slots that this row stands for. */
  missed: number;
  usd: number;
  summary: string;
}

/** What a plan did with a schedule. */
export interface ScheduleEvent {
  kind: "fire" | "skip" | "complete" | "modify";
  schedule: string;
  cron: string;
  source: ScheduleSource;
  job?: string;
  project?: string;
  detail?: string;
}
