import type { Stuck } from "../core/attention.ts";
import type { WorkflowNode } from "../core/definitions.ts";
import type { Exit } from "../core/nodes/in-graph.ts";
import type { Problem } from "../core/problem.ts";
import type { Gate, Job, Project, Todo, Visit } from "../core/records.ts";
import type { Spend } from "../core/spend.ts";
import type { ScheduleView } from "../engine/operations/schedules.ts";

/** All that the page shows. It is plain JSON. */
export interface Board {
  name: string;
  /** Which copy of the state it is, in words, and when it was read. */
  source: string;
  at: string;
  paused: boolean;
  today: { cost: Spend; budget: number };
  next: string[];
  problems: Problem[];
  gates: BoardGate[];
  /** The keys of the todos that a person can start on. */
  yours: string[];
  stuck: (Omit<Stuck, "remedy"> & { command?: string })[];
  projects: BoardProject[];
  graphs: Graph[];
  todos: BoardTodo[];
  /** The live jobs, then the newest finished ones. */
  jobs: BoardJob[];
  schedules: ScheduleView[];
  cost: CostHistory;
}

export type BoardGate = Pick<Gate, "id" | "reason" | "title" | "project" | "created" | "url" | "summary"> & {
  reports: { name: string; text: string }[];
  files: string[];
  commands: string[];
};

export type BoardProject = Pick<Project, "id" | "title" | "workflow" | "phase" | "status" | "goal" | "mode"> & {
  cost: Spend;
  budget: number;
  pull?: string;
  trail: Visit[];
  /** Who does every task, in place of the bots that the workflow names. */
  worker?: string;
  behind: string[];
  ahead: string[];
  /** Its place in `graphs`, unless its workflow is gone or too large to draw. */
  graph?: number;
};

export type BoardTodo = Pick<Todo, "id" | "project" | "title" | "status" | "bot" | "for" | "priority"> & {
  body: string;
  /** What stopped it, or what came of it. */
  note?: string;
  after?: string[];
};

export type BoardJob = Pick<
  Job,
  | "id"
  | "status"
  | "bot"
  | "cause"
  | "project"
  | "parent"
  | "attempt"
  | "queued"
  | "started"
  | "ended"
  | "model"
  | "run_url"
  | "waits_for"
  | "cost"
  | "turns"
  | "steps"
  | "message"
  | "result"
  | "error"
>;

export interface CostHistory {
  /** Oldest first, with no day left out. */
  days: Share[];
  bots: Share[];
  projects: Share[];
}

export interface Share {
  name: string;
  cost: Spend;
  jobs: number;
}

export type Point = [x: number, y: number];

export interface Graph {
  width: number;
  height: number;
  nodes: GraphNode[];
  edges: { from: string; to: string; isBack: boolean; points: Point[] }[];
}

/** `x` and `y` are its centre. */
export interface GraphNode {
  id: string;
  kind: WorkflowNode["kind"];
  label: string;
  sign?: string;
  actor: string;
  task: string;
  exits: Exit[];
  x: number;
  y: number;
  width: number;
  height: number;
}
