import { shellWord } from "../../core/shell-word.ts";
import { describeWays } from "../../core/steps/ways-on.ts";
import type { Action } from "../../engine/steps/action.ts";
import { type Invocation, localFlag, type Reply } from "../command.ts";

/** A step-mode run's action, for a person to read. */
export function describeAction(action: Action, { options }: Invocation): Reply {
  const { type, instanceId, workflowName, node, status, task, branches, output, notes = [] } = action;
  const run = `${workflowName} (${instanceId})`;
  const parts = [
    type === "complete"
      ? `${run} is ${status}.`
      : `${run} is at ${node}${type === "spawn" ? ", a task for a subagent" : ""}.`,
    task.trimEnd(),
    ...(type === "complete" ? [] : notes.map(({ by, node, text }) => `${by} said at ${node}: ${text}`)),
    output && `The result becomes ${output}.`,
    branches && `Branches:\n${describeWays(branches)}`,
    action.gate?.url,
  ];
  const suggested = commandsAfter(action).map((command) => `forgeline ${command}${localFlag({ options })}`);
  return { text: parts.filter(Boolean).join("\n\n"), data: { action }, suggested };
}

/** None of them answers a gate, since the reader may be the agent that the gate is there to stop. */
function commandsAfter({ type, instanceId, node, branches, output }: Action): string[] {
  const run = `-w ${shellWord(instanceId)}`;
  if (type === "complete") return [`flow log ${run}`];
  if (type === "wait") return [`status ${shellWord(instanceId)}`, `flow run ${shellWord(instanceId)}`];
  const from = `${run} --from-node ${shellWord(node)}`;
  const move = output ? `flow advance ${from} --result "the text of ${output}"` : `flow next ${from}`;
  return branches ? branches.map((_, index) => `${move} --branch ${index + 1}`) : [move];
}
