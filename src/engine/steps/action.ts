import { Failure } from "../../core/failure.ts";
import { reportFile } from "../../core/layout.ts";
import { kindOf } from "../../core/nodes/kinds.ts";
import { workflowOf } from "../../core/projects/workflow-of.ts";
import { currentRound, type Gate, hasEnded, type Project } from "../../core/records.ts";
import { reportRefusal } from "../../core/report-limit.ts";
import type { Snapshot } from "../../store/snapshot.ts";

/** What the caller is to do next. The keys up to `previousResult` are FlowForge's. */
export interface Action {
  type: "spawn" | "prompt" | "complete" | "wait";
  instanceId: string;
  workflowName: string;
  node: string;
  task: string;
  branches?: { condition: string; next: string }[];
  previousResult?: string;
  status: Project["status"];
  goal: string;
  command?: string;
  /** The report that the result becomes. */
  output?: string;
  /** Earlier reports, by name. */
  inputs?: Record<string, string>;
  /** What people said at gates. */
  notes?: { by: string; node: string; text: string }[];
  gate?: Pick<Gate, "id" | "reason" | "title" | "url">;
}

export function gateOf({ state }: Snapshot, run: Project): Gate | undefined {
  return state.gates.values().find(({ project }) => project === run.id);
}

export function nodeAt({ definitions, root }: Snapshot, run: Project) {
  const node = workflowOf(definitions, run)?.nodes.get(run.phase);
  if (node) return node;
  throw new Failure(
    `The workflow "${run.workflow}" no longer has the node ${run.phase}. Set \`phase\` in ${root}/${run.id}/project.md, or reset the run.`,
    { suggested: [`forgeline flow reset -w ${run.id}`] },
  );
}

export async function actionOf(snapshot: Snapshot, run: Project): Promise<Action> {
  const { reports, notes } = run.progress;
  const node = hasEnded(run) ? undefined : nodeAt(snapshot, run);
  const previous = currentRound(run.progress).findLast(({ by }) => by !== undefined);
  const step = node && kindOf(node).step;
  const inputs = (node && step?.inputs?.(node, reports)) ?? [];
  const files = await snapshot.readState(
    [...inputs, ...(previous?.file ? [previous.file] : [])].map((name) => reportFile(run.id, name)),
  );
  const refusalOf = (path: string) => reportRefusal(`${snapshot.root}/${path}`, files.get(path)?.length ?? 0);
  const textOf = (name: string, path = reportFile(run.id, name)) =>
    refusalOf(path) ?? files.get(path)?.toString().trimEnd();
  const previousResult = (previous?.file && textOf(previous.file)) || previous?.result;
  const action = (type: Action["type"], task: string, more?: Partial<Action>): Action => ({
    type,
    instanceId: run.id,
    workflowName: run.workflow,
    node: run.phase,
    task,
    previousResult,
    status: run.status,
    goal: run.goal,
    ...more,
  });
  if (!node || node.kind === "end") return action("complete", "");

  const gate = gateOf(snapshot, run);
  if (run.status === "paused") return action("wait", "The run is paused. Stop here until a person resumes it.");
  if (gate || !step) {
    const shown = gate && { id: gate.id, reason: gate.reason, title: gate.title, url: gate.url };
    return action(
      "wait",
      `Stop here. Once a person has answered "${gate?.title ?? node.id}", \`flow run ${run.id}\` goes on.`,
      { gate: shown },
    );
  }

  const refusal = inputs.map((name) => refusalOf(reportFile(run.id, name))).find(Boolean);
  if (refusal) return action("wait", `Stop here. ${refusal} Then \`flow run ${run.id}\` goes on.`);

  const ways = step.ways(node).map(({ condition, next }) => ({ condition, next }));
  const read = inputs.flatMap((name) => (textOf(name) ? [[name, textOf(name)]] : []));
  const { type, task, command } = step.instruct(node, snapshot.definitions.settings, previousResult);
  return action(type, task, {
    branches: ways.length > 0 ? ways : undefined,
    output: step.output(node),
    inputs: read.length > 0 ? Object.fromEntries(read) : undefined,
    notes: notes.length > 0 ? notes.map(({ by, node, text }) => ({ by, node, text })) : undefined,
    command,
  });
}
