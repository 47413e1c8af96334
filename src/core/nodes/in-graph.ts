import type { Project } from "../records.ts";

export interface NodeBase {
  id: string;
  line: number;
  maxVisits: number;
}

/** A way out of a node. A `detour` is taken when a person or a command says no. */
export interface Exit {
  to: string;
  when?: string;
  detour: boolean;
}

/** A kind of node as a part of the graph. It is all that `status` needs, so it is kept apart from the rules. */
export interface InGraph<Node> {
  /** The usual way comes first. */
  exits(node: Node): Exit[];
  /** Left out, a project can end only where there is no exit. */
  canEnd?(node: Node): boolean;
  /** Who or what acts there. */
  actor(node: Node, project?: Pick<Project, "bot" | "mode">): string;
}

export const exit = (to: string | undefined, when?: string, detour = false): Exit[] =>
  to ? [{ to, when, detour }] : [];
