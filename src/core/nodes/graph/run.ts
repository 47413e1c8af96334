import type { Command } from "../../definitions.ts";
import { exit, type InGraph, type NodeBase } from "../in-graph.ts";

export interface RunNode extends NodeBase {
  kind: "run";
  command: { kind: "own"; command: Command } | { kind: "setting"; setting: "check" };
  output?: string;
  next?: string;
  /** `failure` stands for every code but 0 that has no branch of its own. */
  branches: { exitCode: number | "failure"; next: string }[];
}

export const run: InGraph<RunNode> = {
  exits: (node) =>
    [
      ...node.branches.flatMap(({ next, exitCode }) =>
        exit(next, exitCode === "failure" ? "fails" : `exit ${exitCode}`, exitCode !== 0),
      ),
      ...exit(node.next),
    ].sort((a, b) => Number(a.detour) - Number(b.detour)),
  actor: () => "a command",
};
