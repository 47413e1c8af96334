import type { Workflow } from "../definitions.ts";
import type { Spend } from "../spend.ts";

export const PROJECT_STATUSES = ["active", "waiting", "blocked", "paused", "done", "cancelled"] as const;
export type ProjectStatus = (typeof PROJECT_STATUSES)[number];

export interface Project {
  id: string;
  title: string;
  workflow: string;
  /** In step mode the caller does each node's work, so the project gets no job. */
  mode?: "step";
  /** The workflow in a step-mode run's own folder, which it follows in place of the one that it names. */
  copy?: Workflow;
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
  /** The schedule that started it. */
  schedule?: string;
  /** How many events in a row have led to it since a person last had a say. */
  chain?: number;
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
  /** The id of the last order that a step-mode run took, by which its caller knows that it won. */
  last_step?: string;
  ended?: string;
  reports: string[];
  notes: Note[];
  /** Empty until the project starts. Of the visits that have moved to its pages, it has only a few. */
  trail: Visit[];
}

export interface Visit {
  node: string;
  at: string;
  by?: string;
  result?: string;
  /** In step mode: the branch that was taken, and the file with all of a long result. */
  branch?: string;
  file?: string;
  /** The run was reset to here, so earlier visits count towards no cap. */
  reset?: boolean;
  /** Of a gate. */
  approved?: boolean;
  /** Of a pull-request gate that had no change to offer. */
  skipped?: boolean;
  /** Project Runner was asked what to do about this visit. */
  repaired?: boolean;
  /** Of a visit that a page has in full: its number, and how many to its node have left the trail since the one before. */
  number?: number;
  after?: number;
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

/** The number of the current visit, from 1. */
export function visitNumber({ trail }: Pick<Progress, "trail">): number {
  const paged = trail.findLastIndex(({ number }) => number !== undefined);
  return (trail[paged]?.number ?? 0) + trail.length - 1 - paged;
}

export function numbered(trail: Visit[]): (Visit & { number: number })[] {
  let number = 0;
  return trail.map((visit) => {
    number = visit.number ?? number + 1;
    return { ...visit, number };
  });
}

/** How many of these visits were to the node, with those that they stand for. */
export function visitsTo(visits: Visit[], node: string): number {
  return visits.reduce((sum, visit) => (visit.node === node ? sum + 1 + (visit.after ?? 0) : sum), 0);
}

/** The visits since the last reset. */
export function currentRound({ trail }: Progress): Visit[] {
  return trail.slice(
    Math.max(
      0,
      trail.findLastIndex(({ reset }) => reset),
    ),
  );
}

export function hasEnded(project: Pick<Project, "status">): boolean {
  return project.status === "done" || project.status === "cancelled";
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

export function lastMoved({ progress }: Project): string {
  return progress.ended ?? progress.trail.at(-1)?.at ?? "";
}

/** The project that an issue or a pull request belongs to. */
export function projectOnThread(projects: ReadonlyMap<string, Project>, thread: number): Project | undefined {
  return [...projects.values()].find(({ progress }) => progress.threads.includes(thread));
}

/** The project that the request with this key started. */
export function projectRequestedAs(projects: ReadonlyMap<string, Project>, key: string): Project | undefined {
  return [...projects.values()].find(({ progress }) => progress.request === key);
}
