import type { RunNode, TaskNode } from "../definitions.ts";
import { Failure } from "../failure.ts";
import { readChoice } from "./read-choice.ts";

/** A branch as the caller sees it. A command's has an exit code that leads there. */
export interface Way {
  condition: string;
  next: string;
  code?: number;
}

export interface Choice {
  branch?: number;
  exitCode?: number;
}

export function waysOn(node: TaskNode | RunNode): Way[] {
  if (node.kind === "task") return node.branches;
  let other = 1;
  while (node.branches.some(({ exitCode }) => exitCode === other)) other++;
  const ways = node.branches.map(({ exitCode, next }) =>
    exitCode === "failure"
      ? { condition: "the command fails with any other code", next, code: other }
      : { condition: `the command exits with code ${exitCode}`, next, code: exitCode },
  );
  const unlisted = [0, other].find((wanted) => !ways.some(({ code }) => code === wanted));
  if (ways.length === 0 || !node.next || unlisted === undefined) return ways;
  return [...ways, { condition: "none of the above", next: node.next, code: unlisted }];
}

export function describeWays(ways: Way[]): string {
  return ways.map(({ condition, next }, index) => `  ${index + 1}. ${condition} → ${next}`).join("\n");
}

/** What the caller chose at this node, by an option or else in the result. It throws on what does not fit the node. */
export function choiceAt(node: TaskNode | RunNode, result: string, given: Choice): Choice {
  const ways = waysOn(node);
  if (given.exitCode !== undefined && node.kind === "task") {
    throw new Failure(`The node ${node.id} is no command, so it takes no --exit-code.`);
  }
  if (given.branch !== undefined && ways.length === 0) {
    throw new Failure(`The node ${node.id} has no branches. Leave out --branch.`);
  }
  if (ways.length === 0) return given;

  const readsCode = node.kind === "run" && given.branch === undefined;
  const exitCode = given.exitCode ?? (readsCode ? readChoice(result, "Exit code") : undefined);
  if (exitCode !== undefined) return { exitCode };

  const branch = given.branch ?? readChoice(result, "Branch");
  const way = ways[(branch ?? 0) - 1];
  if (way) return node.kind === "run" ? { exitCode: way.code } : { branch };
  const how =
    node.kind === "run"
      ? 'needs the command\'s exit code. Pass --exit-code N, or put "Exit code: N" in the result'
      : 'needs a branch. Pass --branch N, or put "Branch: N" in the result';
  throw new Failure(
    `The node ${node.id} ${branch === undefined ? how : `has no branch ${branch}`}:\n${describeWays(ways)}`,
  );
}
