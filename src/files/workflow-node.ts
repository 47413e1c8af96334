import * as v from "valibot";
import type { GateNode, RunNode, TaskNode, WorkflowNode } from "../core/definitions.ts";
import { either, fields, isText } from "./check.ts";
import { choice, flag, positiveCount, scalar } from "./scalars.ts";
import { commandLine, defined, filledText, hosts, reportName, reportNames, secretNames } from "./shared-schemas.ts";

const exitCode = scalar('a number from 0 to 255, or "failure"', (typed) => {
  if (/^failure$/i.test(typed)) return "failure" as const;
  return /^\d+$/.test(typed) && Number(typed) <= 255 ? Number(typed) : undefined;
});

const common = { max_visits: v.optional(positiveCount), description: v.optional(v.unknown()) };
const next = v.optional(filledText);
const terminal = v.optional(flag);

export const CONDITION_BRANCH = v.object({ condition: filledText, next: filledText });
export const EXIT_BRANCH = v.object({ exit_code: exitCode, next: filledText });

export const NODE_SCHEMAS = {
  task: v.object({
    ...common,
    task: filledText,
    bot: v.optional(filledText),
    output: v.optional(reportName),
    inputs: v.optional(reportNames),
    executor: v.optional(choice(["inline", "subagent"]), "inline"),
    steps: v.optional(flag, "false"),
    todos: v.optional(either((typed) => isText(typed) && typed.includes("."), reportName, flag)),
    next,
    branches: v.optional(v.array(CONDITION_BRANCH), []),
    terminal,
  }),
  gate: v.object({
    ...common,
    gate: choice(["issue", "pr"]),
    task: v.optional(filledText),
    review: v.optional(reportNames, []),
    approvals: v.optional(positiveCount, "1"),
    next,
    on_changes: next,
    on_reject: next,
    terminal,
  }),
  run: v.object({
    ...common,
    run: either(isText, commandLine, fields({ setting: choice(["check"]) })),
    secrets: v.optional(secretNames, []),
    hosts: v.optional(hosts, []),
    output: v.optional(reportName),
    next,
    branches: v.optional(v.array(EXIT_BRANCH), []),
  }),
  end: v.object({ ...common, terminal }),
} satisfies Record<Kind, v.GenericSchema>;

export type Kind = WorkflowNode["kind"];
type Typed<K extends Kind> = v.InferOutput<(typeof NODE_SCHEMAS)[K]>;

export interface NodeContext {
  id: string;
  line: number;
  /** The bot of a task that names none. */
  bot: string;
  /** Reports an error at one of the node's keys. */
  refuse(key: string, message: string): void;
}

/** A node is of one of these kinds when it has a key of that name. */
const KEYED_KINDS = (Object.keys(NODE_SCHEMAS) as Kind[]).filter((kind) => kind !== "task" && kind !== "end");

export function kindOf(data: Record<string, unknown>): Kind {
  const keyed = KEYED_KINDS.find((kind) => kind in data);
  if (keyed) return keyed;
  const onlyEnds = v.safeParse(flag, data.terminal).output === true && !("task" in data) && !("bot" in data);
  return onlyEnds ? "end" : "task";
}

type Own<N> = Omit<N, "id" | "line" | "maxVisits">;

const BUILDERS: {
  [K in Kind]: {
    maxVisits: number;
    build(typed: Typed<K>, context: NodeContext): Own<Extract<WorkflowNode, { kind: K }>>;
  };
} = {
  task: { maxVisits: 5, build: taskOf },
  gate: { maxVisits: 20, build: gateOf },
  run: { maxVisits: 20, build: runOf },
  end: { maxVisits: 5, build: () => ({ kind: "end" }) },
};

export function nodeOf<K extends Kind>(kind: K, typed: Typed<K>, context: NodeContext): WorkflowNode {
  const { maxVisits, build } = BUILDERS[kind];
  const base = { id: context.id, line: context.line, maxVisits: typed.max_visits ?? maxVisits };
  return defined({ ...base, ...build(typed, context) }) as WorkflowNode;
}

function refuseSecondWayOn(ways: Record<string, unknown>, { refuse }: NodeContext): void {
  const [first, second] = Object.keys(ways).filter((key) => ways[key]);
  if (second) refuse(second, `has both "${first}" and "${second}". Keep one.`);
}

function taskOf(typed: Typed<"task">, context: NodeContext): Own<TaskNode> {
  const { task, output, inputs, executor, steps, todos, next, branches, terminal } = typed;
  const { refuse } = context;
  refuseSecondWayOn({ next, branches: branches.length, terminal }, context);
  if (!next && branches.length === 0 && !terminal) {
    refuse("next", 'is a dead end. Add "next", "branches" or "terminal: true".');
  }
  if (steps && !output) refuse("steps", 'has "steps" but no report to hold them. Add "output", such as plan.md.');
  const todoSource = typeof todos === "string" ? { from: todos } : {};
  const bot = typed.bot ?? context.bot;
  return {
    kind: "task",
    bot,
    task,
    output,
    inputs,
    executor,
    steps,
    todos: todos ? todoSource : undefined,
    next,
    branches,
  };
}

function gateOf(typed: Typed<"gate">, context: NodeContext): Own<GateNode> {
  const { gate, review, approvals, next, terminal } = typed;
  const { id, refuse } = context;
  refuseSecondWayOn({ next, terminal }, context);
  if (gate === "pr" && review.length > 1) {
    refuse("review", 'is a pull request, which shows one report. Keep one, or use "gate: issue".');
  }
  if (gate === "pr" && approvals > 1) {
    refuse(
      "approvals",
      'is a pull request, which one merge approves. Use "gate: issue", or require reviews on GitHub.',
    );
  }
  const task = typed.task ?? `Approve "${id}"`;
  return { kind: "gate", gate, task, review, approvals, next, onChanges: typed.on_changes, onReject: typed.on_reject };
}

function runOf({ run, secrets, hosts, output, next, ...typed }: Typed<"run">, { refuse }: NodeContext): Own<RunNode> {
  const branches = typed.branches.map((branch) => ({ exitCode: branch.exit_code, next: branch.next }));
  if (!next && branches.length === 0) refuse("next", 'is a dead end. Add "next" or "branches".');
  if (new Set(branches.map((branch) => branch.exitCode)).size < branches.length) {
    refuse("branches", "has two branches for one exit code. Keep one.");
  }
  if (typeof run === "string") {
    return { kind: "run", command: { kind: "own", command: { run, secrets, hosts } }, output, next, branches };
  }
  if (secrets.length > 0) refuse("secrets", 'runs the "check" setting, which sees no secrets. Remove "secrets".');
  if (hosts.length > 0) refuse("hosts", 'runs the "check" setting. Move "hosts" there, in forgeline.yml.');
  return { kind: "run", command: { kind: "setting", setting: run.setting }, output, next, branches };
}
