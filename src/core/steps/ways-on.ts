import { Failure } from "../failure.ts";
import { readChoice } from "./read-choice.ts";

/** A branch as the caller sees it. */
export interface Way {
  condition: string;
  next: string;
}

export interface Choice {
  branch?: number;
  exitCode?: number;
}

export function describeWays(ways: Way[]): string {
  return ways.map(({ condition, next }, index) => `  ${index + 1}. ${condition} → ${next}`).join("\n");
}

/** The number of the way that the caller chose, by an option or else in the result, where there are any. */
export function branchChosen(
  { id, ways, needs }: { id: string; ways: Way[]; needs: string },
  result: string,
  given?: number,
): number | undefined {
  if (ways.length === 0) {
    if (given === undefined) return undefined;
    throw new Failure(`The node ${id} has no branches. Leave out --branch.`);
  }
  const branch = given ?? readChoice(result, "Branch");
  if (ways[(branch ?? 0) - 1]) return branch;
  const fault = branch === undefined ? `needs ${needs}` : `has no branch ${branch}`;
  throw new Failure(`The node ${id} ${fault}:\n${describeWays(ways)}`);
}
