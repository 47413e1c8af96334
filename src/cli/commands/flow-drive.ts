import { randomUUID } from "node:crypto";
import { EXIT, Failure } from "../../core/failure.ts";
import { inertJson } from "../../core/plain-text.ts";
import { shellWord } from "../../core/shell-word.ts";
import {
  advanceRun,
  type Caller,
  type Driven,
  MOST_RESULT,
  openRun,
  restartRun,
} from "../../engine/operations/steps.ts";
import type { Runtime } from "../../engine/runtime.ts";
import { actionOf, gateOf } from "../../engine/steps/action.ts";
import { runCalled } from "../../engine/steps/find-run.ts";
import { type Invocation, localFlag, type Reply, type Run, textOption } from "../command.ts";
import { describeAction } from "../describe/action.ts";
import { leftToPerson, mayAnswer } from "../may-answer.ts";
import { openRuntime } from "../open/runtime.ts";
import { note } from "../print.ts";

type Operation = (runtime: Runtime, caller: Caller) => Promise<Driven>;

export const flowStart: Run = (invocation) =>
  drive(invocation, "words", async (runtime, caller) => {
    const opened = await opening(invocation)(runtime, caller);
    if (opened.moved) return opened;
    const { id, phase, status } = opened.run;
    const flags = localFlag(invocation);
    throw new Failure(`The run ${id} is already there: ${status}, at ${phase}. Resume it, or reset it.`, {
      exit: EXIT.conflict,
      suggested: [`forgeline flow run ${shellWord(id)}${flags}`, `forgeline flow reset -w ${shellWord(id)}${flags}`],
    });
  });

export const flowRun: Run = (invocation) => drive(invocation, "action", opening(invocation));

export const flowAdvance: Run = async (invocation) =>
  move(invocation, "action", textOption(invocation, "result") ?? (await invocation.input(MOST_RESULT)));

export const flowNext: Run = (invocation) => move(invocation, "words", "");

export const flowReset: Run = (invocation) =>
  drive(invocation, "words", async (runtime, caller) => {
    if (!mayAnswer(invocation.env)) {
      const snapshot = await runtime.read({ fetch: true });
      const gate = gateOf(snapshot, await runCalled(snapshot, caller));
      if (gate) throw leftToPerson(`A reset would withdraw the gate ${gate.id}.`);
    }
    return restartRun(runtime, caller);
  });

function opening(invocation: Invocation): Operation {
  return (runtime, caller) =>
    openRun(runtime, { ...caller, name: invocation.args[0] ?? "" }, textOption(invocation, "goal"));
}

async function move(invocation: Invocation, form: Form, result: string): Promise<Reply> {
  const step = {
    result,
    branch: numberOption(invocation, "branch"),
    exitCode: numberOption(invocation, "exit-code"),
    fromNode: textOption(invocation, "from-node"),
    since: new Date(invocation.since ?? Date.now()).toISOString(),
  };
  let moved = false;
  const reply = await drive(invocation, form, async (runtime, caller) => {
    const driven = await advanceRun(runtime, caller, step);
    moved = driven.moved;
    return driven;
  });
  return moved
    ? reply
    : { ...reply, exit: EXIT.refused, error: "The run waits for a person, so nothing was recorded." };
}

/** With `action`, standard output is `{action}` and nothing else, as FlowForge's callers expect. */
type Form = "words" | "action";

async function drive(invocation: Invocation, form: Form, operation: Operation): Promise<Reply> {
  const { checkout, runtime, whoAmI, conclude } = await openRuntime(invocation);
  const { outcome, run } = await operation(
    { ...runtime, skipsCi: checkout.shared },
    {
      key: randomUUID(),
      by: await whoAmI(),
      name: textOption(invocation, "workflow"),
      place: { cwd: invocation.cwd, root: checkout.root, home: invocation.env.HOME },
    },
  );
  const action = await actionOf(outcome.snapshot, run);
  const committed = await conclude(outcome);
  const described = describeAction(action, invocation);
  const gate = run.status === "blocked" ? gateOf(outcome.snapshot, run) : undefined;
  const stop = gate && { exit: EXIT.refused, error: `${gate.summary} A person can let it go on, at gate ${gate.id}.` };
  const reply = { ...committed, ...described, data: { ...committed.data, action }, ...stop };

  const told = outcome.commits.length > 0 ? committed.text : "";
  if (form === "words") return { ...reply, text: [told, described.text].filter(Boolean).join("\n\n") };
  if (told && checkout.shared) note(told);
  return { ...reply, text: inertJson({ action }, 2), suggested: [] };
}

function numberOption(invocation: Invocation, name: string): number | undefined {
  const typed = textOption(invocation, name);
  if (typed !== undefined && !/^\d{1,3}$/.test(typed)) throw new Failure(`--${name} takes a number, not "${typed}".`);
  return typed === undefined ? undefined : Number(typed);
}
