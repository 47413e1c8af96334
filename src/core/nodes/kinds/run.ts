import { recordResult } from "../../projects/move-project.ts";
import { commandOf, followExit, reachRun } from "../../projects/reach-run.ts";
import { readChoice } from "../../steps/read-choice.ts";
import { branchChosen, type Way } from "../../steps/ways-on.ts";
import type { RunNode } from "../graph/run.ts";
import type { NodeKind } from "../node-kind.ts";

export const run: NodeKind<RunNode> = {
  reach: reachRun,
  takeResult(draft, project, node, { exit_code: code, result, report }) {
    if (code === undefined) return false;
    recordResult(project, "a command", result);
    followExit(draft, project, node, { code, report });
    return true;
  },

  step: {
    isIdle: (node, settings) => !commandOf(node, settings),
    output: (node) => node.output,
    instruct(node, settings) {
      const command = commandOf(node, settings)?.run;
      const task = `Run this in the repository's root, and end your result with the line "Exit code: N":\n\n${command}`;
      return { type: "prompt", task, command };
    },
    ways: waysOn,
    choose(node, result, given) {
      const ways = waysOn(node);
      const readsCode = ways.length > 0 && given.branch === undefined;
      const exitCode = given.exitCode ?? (readsCode ? readChoice(result, "Exit code") : undefined);
      if (exitCode !== undefined && ways.length > 0) return { exitCode };
      const needs = 'the command\'s exit code. Pass --exit-code N, or put "Exit code: N" in the result';
      const branch = branchChosen({ id: node.id, ways, needs }, result, given.branch);
      return { exitCode: branch ? ways[branch - 1]?.code : exitCode };
    },
    route: (node, { exitCode }) => ({
      label: exitCode === undefined ? undefined : `exit code ${exitCode}`,
      follow: (draft, project, report) => followExit(draft, project, node, { code: exitCode ?? 0, report }),
    }),
  },

  rehearsal: {
    outcomes: ({ branches }) => [
      ...new Set(["0", "1", ...branches.flatMap(({ exitCode }) => (exitCode === "failure" ? [] : `${exitCode}`))]),
    ],
    job: ({ id }, outcome) => ({
      words: `exit code ${outcome}`,
      ending: { kind: "exited", command: `(the command of ${id})`, code: Number(outcome), output: "" },
    }),
  },

  looks: {
    outline: "framed",
    sign: "$",
    title: () => "command",
    text: ({ command }) => (command.kind === "own" ? command.command.run : "The `check` command."),
  },
};

/** Each has an exit code that leads there. */
function waysOn(node: RunNode): (Way & { code: number })[] {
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
