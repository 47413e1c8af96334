import type { RunReset, StepTaken, WorkflowCopy } from "../../core/facts.ts";
import { EXIT, Failure } from "../../core/failure.ts";
import { kindOf } from "../../core/nodes/kinds.ts";
import { hasEnded, type Project, visitNumber } from "../../core/records.ts";
import { unreadableRun } from "../../core/steps/drive-run.ts";
import type { Choice } from "../../core/steps/ways-on.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Runtime } from "../runtime.ts";
import { gateOf, nodeAt } from "../steps/action.ts";
import { movedOn, runCalled, runNamed } from "../steps/find-run.ts";
import { type Found, findWorkflow, isWorkflowFile, type Place } from "../steps/find-workflow.ts";
import { liveRuns, runsOf } from "../steps/list-runs.ts";
import { type TickOutcome, tick } from "../tick.ts";
import { projectNamed, unreadableProject } from "./look-up.ts";
import { checkGoal } from "./start-project.ts";

export const MOST_RESULT = 1_000_000;

export interface Caller {
  key: string;
  by: string;
  place: Place;
  /** A workflow, its file, or a run. Left out, the only live run. */
  name?: string;
}

export interface Step extends Choice {
  result: string;
  fromNode?: string;
  /** When the caller asked. */
  since: string;
}

export interface Driven {
  outcome: TickOutcome;
  run: Project;
  /** What was asked for happened. A run that was only resumed, or that waits for a person, has not moved. */
  moved: boolean;
}

/** Starts a run, unless the workflow has a live one, which it then brings up to date. */
export async function openRun(runtime: Runtime, caller: Caller & { name: string }, goal?: string): Promise<Driven> {
  const { key, by, place, name } = caller;
  const snapshot = await runtime.read({ fetch: true });
  // A run's own id never starts another, so that a caller who comes back from a gate learns how it ended.
  let live =
    liveRuns(snapshot, name)[0] ?? runsOf(snapshot, name).find(({ id, workflow }) => id === name && workflow !== name);
  if (!live) {
    const found = await findWorkflow(snapshot, place, name);
    [live] = liveRuns(snapshot, found.name);
    if (!live) {
      const request = {
        kind: "run-requested" as const,
        key,
        by,
        workflow: found.name,
        copy: await copyOf(runtime, found),
        goal: checkGoal(goal ?? (found.workflow.description || found.workflow.name)).trim(),
      };
      const outcome = await tick(runtime, { snapshot, facts: [request], observe: false });
      const started = runsOf(outcome.snapshot).find(({ progress }) => progress.request === key);
      if (!started) refuseUnreadable(outcome.snapshot, found.name);
      return { outcome, run: started ?? runNamed(outcome.snapshot, found.name), moved: started !== undefined };
    }
  }
  // The answer to a gate may be on GitHub, with no Action there to take it in.
  const outcome = await tick(runtime, {
    snapshot,
    observe: gateOf(snapshot, live) !== undefined && runtime.runner.shows,
  });
  return { outcome, run: projectNamed(outcome.snapshot, live.id), moved: false };
}

/** Records the result of the current node, and moves on. */
export async function advanceRun(runtime: Runtime, caller: Caller, step: Step): Promise<Driven> {
  const { result: given, fromNode, since, ...chosen } = step;
  if (given.length > MOST_RESULT) {
    throw new Failure(
      `The result has ${given.length} characters, and the limit is ${MOST_RESULT}. Keep it in a file, and name that.`,
    );
  }
  const first = await runtime.read({ fetch: true });
  const seen = await runCalled(first, caller);
  const { trail, phase, status } = seen.progress;
  if (hasEnded(seen)) throw movedOn(`The run ${seen.id} is already ${seen.status}.`);
  if (fromNode !== undefined && fromNode !== seen.phase)
    throw movedOn(`The run ${seen.id} is at ${seen.phase}, not at ${fromNode}.`);
  // Nobody has done a task that was set only after they asked. Another machine's clock may be ahead of this one.
  const arrived = trail.length > 1 ? trail.at(-1)?.at : undefined;
  if (arrived && since < arrived && arrived <= runtime.now()) throw overtaken(seen);

  const isSteered = phase !== seen.phase || status !== seen.status;
  const before = isSteered ? await tick(runtime, { snapshot: first, observe: false }) : idle(first);
  const { snapshot } = before;
  const run = projectNamed(snapshot, seen.id);
  if (run.phase !== seen.phase) throw overtaken(run);
  const node = nodeAt(snapshot, run);
  const { step: stepping } = kindOf(node);
  if (run.status !== "active" || !stepping) return { outcome: before, run, moved: false };

  const result = given
    .replace(/\r\n?/g, "\n")
    .replace(/^\uFEFF?\n*/, "")
    .trimEnd();
  return land(runtime, snapshot, {
    kind: "step-taken",
    ...aimedAt(run, caller),
    result,
    ...stepping.choose(node, result, chosen),
  });
}

/** A run that follows a copy takes a fresh one, where the file can be found again. */
export async function restartRun(runtime: Runtime, caller: Caller): Promise<Driven> {
  const snapshot = await runtime.read({ fetch: true });
  const run = await runCalled(snapshot, caller);
  const [other] = liveRuns(snapshot, run.workflow).filter(({ id }) => id !== run.id);
  if (other && hasEnded(run)) throw movedOn(`The workflow has a live run, ${other.id}.`);
  if (hasEnded(run)) refuseUnreadable(snapshot, run.workflow);
  if (run.status === "paused") {
    throw new Failure(`The run ${run.id} is paused.`, {
      exit: EXIT.refused,
      suggested: [`forgeline project resume ${run.id}`],
    });
  }
  const file = caller.name !== undefined && isWorkflowFile(caller.name) ? caller.name : undefined;
  const copy = await copyOf(runtime, await findWorkflow(snapshot, caller.place, file ?? run.workflow));
  return land(runtime, snapshot, { kind: "run-reset", ...aimedAt(run, caller), copy });
}

function refuseUnreadable(snapshot: Snapshot, workflow: string): void {
  const id = unreadableRun(snapshot.state, workflow);
  if (id) throw unreadableProject(snapshot, id);
}

function aimedAt(run: Project, { key, by }: Caller) {
  return { key, by, project: run.id, visit: visitNumber(run.progress) };
}

async function land(runtime: Runtime, snapshot: Snapshot, fact: StepTaken | RunReset): Promise<Driven> {
  const outcome = await tick(runtime, { snapshot, facts: [fact], observe: false });
  const run = projectNamed(outcome.snapshot, fact.project);
  const moved = outcome.commits.some(({ plan }) => plan.state.projects.get(run.id)?.progress.last_step === fact.key);
  if (!moved) throw overtaken(run);
  return { outcome, run, moved };
}

function overtaken(run: Project): Failure {
  return movedOn(`Someone else moved the run ${run.id} first. It is ${run.status}, at ${run.phase}.`);
}

function idle(snapshot: Snapshot): TickOutcome {
  return { snapshot, commits: [], results: [], failures: [] };
}

async function copyOf({ filter }: Runtime, { workflow, bytes }: Found): Promise<WorkflowCopy | undefined> {
  if (!bytes) return undefined;
  const text = (await import("../../files/syntax/split-document.ts")).decode(bytes);
  const [secret] = await filter.find(text);
  if (secret) {
    throw new Failure(
      `${workflow.file}:${secret.line}: This is ${secret.what}, and a run commits a copy of the file. Remove it.`,
    );
  }
  return { text, workflow: { ...workflow, nodes: [...workflow.nodes.values()] } };
}
