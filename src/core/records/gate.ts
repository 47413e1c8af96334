import type { ChangedFile } from "../git-terms.ts";
import type { Job } from "./job.ts";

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
  "message",
  "chain",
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
  spawn?: { bot: string; message: string; by?: string; work?: string } & Pick<
    Job,
    "schedule" | "skill" | "inputs" | "output" | "depth"
  >;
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
  | {
      kind: "work";
      branch: string;
      head: string;
      files: ChangedFile[];
      more_files: number;
      cautions: string[];
      /** The branch takes no force push, so its commits keep their skip-CI marks. */
      skips_ci?: boolean;
    }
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

/** No bot's job starts anywhere while such a gate is open. */
export function stopsSquad({ reason }: Pick<Gate, "reason">): boolean {
  return reason === "model" || reason === "day-budget";
}
