import type { Settings } from "../definitions.ts";
import type { Draft } from "../draft.ts";
import type { JobEnding } from "../facts.ts";
import type { Job, Project } from "../records.ts";
import type { Choice, Way } from "../steps/ways-on.ts";

/** What a kind of node does, and how it is shown. */
export interface NodeKind<Node> {
  /** Queues a job, opens a gate or moves on. It is called while the project has neither a job nor a gate. */
  reach(draft: Draft, project: Project, node: Node): void;
  /** Called first, even while jobs run. True says that it has seen to the project. */
  oversee?(draft: Draft, project: Project, node: Node): boolean;
  /** Follows its completed job. False says that the result does not fit the node. */
  takeResult?(draft: Draft, project: Project, node: Node, job: Job): boolean;
  /** Left out, a step-mode run goes by `reach`, and its caller waits. */
  step?: Stepping<Node>;
  rehearsal?: Rehearsal<Node>;
  looks: Looks<Node>;
}

/** How the caller of a step-mode run does the node's work. */
export interface Stepping<Node> {
  /** There is nothing for the caller to do, so `reach` is called after all. */
  isIdle?(node: Node, settings: Settings): boolean;
  /** Which of the earlier reports the caller is given. Left out, none. */
  inputs?(node: Node, reports: string[]): string[];
  /** The report that the result becomes. */
  output(node: Node): string | undefined;
  instruct(node: Node, settings: Settings, previousResult?: string): Instruction;
  ways(node: Node): Way[];
  /** What the caller chose, by an option or else in the result. It throws on what does not fit the node. */
  choose(node: Node, result: string, given: Choice): Choice;
  /** Nothing, if the node has changed so that the choice no longer fits. */
  route(node: Node, choice: Choice): Route | undefined;
}

interface Instruction {
  type: "prompt" | "spawn";
  task: string;
  command?: string;
}

interface Route {
  /** What the trail calls it. */
  label?: string;
  follow(draft: Draft, project: Project, report?: string): void;
}

/** What a dry run can assume at the node. */
export interface Rehearsal<Node> {
  /** The first is the usual one. */
  outcomes(node: Node): string[];
  /** The node's job with that outcome, if it has one. */
  job?(node: Node, outcome: string): { words: string; ending: JobEnding };
}

export interface Looks<Node> {
  outline: "rounded" | "hexagon" | "framed" | "pill";
  /** Before its name on the board. */
  sign?: string;
  /** A word or two for what it is. */
  title(node: Node): string;
  /** What is to be done there. */
  text?(node: Node): string;
}
