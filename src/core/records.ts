import type { Listing } from "./git-terms.ts";
import type { Gate, Notice } from "./records/gate.ts";
import type { Job } from "./records/job.ts";
import type { Message } from "./records/message.ts";
import type { Project } from "./records/project.ts";
import type { ScheduleRecord } from "./records/schedule.ts";
import type { Todo } from "./records/todo.ts";
import type { Spend } from "./spend.ts";

export * from "./records/gate.ts";
export * from "./records/job.ts";
export * from "./records/message.ts";
export * from "./records/project.ts";
export * from "./records/schedule.ts";
export * from "./records/todo.ts";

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
  messages: ReadonlyMap<string, Message>;
  schedules: ReadonlyMap<string, ScheduleRecord>;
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
