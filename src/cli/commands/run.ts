import { counted } from "../../core/counted.ts";
import { EXIT, type ExitCode } from "../../core/failure.ts";
import { isError } from "../../core/problem.ts";
import { stopsSquad } from "../../core/records.ts";
import { addSpend, describeSpend, NOTHING_SPENT } from "../../core/spend.ts";
import { type TickOutcome, tick } from "../../engine/tick.ts";
import { gateView, jobView, projectView } from "../../engine/views.ts";
import { localFlag, type Run } from "../command.ts";
import { describeGates } from "../describe/gates.ts";
import { isNew, nextCommands } from "../describe/next-commands.ts";
import { openWorker } from "../open/worker.ts";
import { section } from "../print.ts";
import { unseenEdits } from "../unseen-edits.ts";

export const run: Run = async (invocation) => {
  const { checkout, runtime, snapshot, conclude, passedOver, leftToOrigin, interruptibly } =
    await openWorker(invocation);
  const outcome = await interruptibly(() => tick(runtime, { snapshot, observe: true }));

  const { state, problems } = outcome.snapshot;
  const reply = await conclude(outcome);
  const cost = outcome.results.map((result) => result.cost).reduce(addSpend, NOTHING_SPENT);
  const gates = [...state.gates.values()];
  const count = outcome.results.length;
  const text = [
    count > 0 ? `Ran ${counted(count, "job")} for ${describeSpend(cost)}. ${reply.text}` : reply.text,
    ...leftToOrigin,
    ...section("Needs you", await describeGates(gates, checkout, outcome.snapshot)),
  ];
  const jobs = outcome.commits.flatMap(({ plan }) => plan.finished.jobs).map(jobView);
  return {
    ...reply,
    text: text.join("\n\n"),
    data: {
      ...reply.data,
      cost,
      jobs,
      gates: gates.map(gateView),
      projects: [...state.projects.values()].map(projectView),
    },
    findings: [...problems, ...(await unseenEdits(checkout, outcome.snapshot))],
    suggested: isNew(outcome.snapshot) ? ["forgeline init"] : nextCommands(state, localFlag(invocation)),
    ...shortfall(outcome, passedOver, runtime.signal.aborted),
  };
};

/** Why the run is not simply done. Stopping at a project's gate is done. */
function shortfall(
  { snapshot }: TickOutcome,
  passedOver: Set<string>,
  stopped: boolean,
): { exit: ExitCode; error: string } | undefined {
  const { control, gates } = snapshot.state;
  const squadGate = gates.values().find(stopsSquad);
  if (stopped) return { exit: EXIT.failed, error: "Interrupted. The next run goes on from here." };
  if (passedOver.size > 0) return { exit: EXIT.failed, error: [...passedOver].join("\n") };
  if (snapshot.problems.some(isError)) {
    return { exit: EXIT.failed, error: "What depends on these files is left alone until they are fixed." };
  }
  if (control.paused) return { exit: EXIT.refused, error: "The squad is paused." };
  const deferred = snapshot.state.jobs.values().find(({ status, not_before }) => status === "queued" && not_before);
  if (deferred && !squadGate)
    return {
      exit: EXIT.refused,
      error: `The provider asked for a wait, so ${deferred.id} starts after ${deferred.not_before}.`,
    };
  return squadGate && { exit: EXIT.refused, error: `${squadGate.title}.` };
}
