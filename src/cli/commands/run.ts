import { EXIT, type ExitCode } from "../../core/failure.ts";
import { ENGINE_FOLDER, recordFile } from "../../core/layout.ts";
import { addSpend, describeSpend, NOTHING_SPENT } from "../../core/spend.ts";
import { modelFor } from "../../engine/agents/model-for.ts";
import { type TickOutcome, tick } from "../../engine/tick.ts";
import { gateView, jobView, projectView } from "../../engine/views.ts";
import type { Checkout } from "../../store/git/open-checkout.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Run } from "../command.ts";
import { describeGates } from "../describe-gates.ts";
import { nextCommands, section } from "../describe-state.ts";
import { openRuntime } from "../open-runtime.ts";
import { note } from "../print.ts";
import { unseenEdits } from "../unseen-edits.ts";

export const run: Run = async (invocation) => {
  const stop = new AbortController();
  const interrupt = () => {
    if (stop.signal.aborted) process.exit(EXIT.failed);
    note("Stopping, and keeping the work so far. Press Ctrl-C again to quit at once.");
    stop.abort();
  };
  /** Why jobs that were due cannot run on this machine. */
  const passedOver = new Set<string>();
  const leftToOrigin = new Set<string>();
  let isRemote = (_job: string) => false;

  const { checkout, runtime, conclude } = await openRuntime(invocation, {
    takes: "all",
    signal: stop.signal,
    // A key that this machine lacks must not stop the squad everywhere else.
    accepts(job, { definitions }) {
      const bot = definitions.bots.get(job.bot ?? "");
      const choice = bot && modelFor(bot, definitions.settings, invocation.env);
      if (isRemote(job.id)) leftToOrigin.add(`${job.id} is origin's job, which --local never takes.`);
      else if (choice?.kind === "unavailable") passedOver.add(choice.reason);
      else return true;
      return false;
    },
  });
  const snapshot = await runtime.read({ fetch: true });
  if (!checkout.shared) isRemote = await remoteJobs(checkout, snapshot);

  // Not `once`: the lock library ends the process on a signal for which it finds no other listener.
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
  const outcome = await tick(runtime, { snapshot, observe: true }).finally(() =>
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt),
  );

  const { state, problems } = outcome.snapshot;
  const reply = await conclude(outcome);
  const cost = outcome.results.map((result) => result.cost).reduce(addSpend, NOTHING_SPENT);
  const gates = [...state.gates.values()];
  const count = outcome.results.length;
  const text = [
    count > 0 ? `Ran ${count} ${count === 1 ? "job" : "jobs"} for ${describeSpend(cost)}. ${reply.text}` : reply.text,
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
    suggested: nextCommands(state, invocation.options.local ? " --local" : ""),
    ...shortfall(outcome, passedOver, stop.signal.aborted),
  };
};

/** Why the run is not simply done. Stopping at a project's gate is done. */
function shortfall(
  { snapshot }: TickOutcome,
  passedOver: Set<string>,
  stopped: boolean,
): { exit: ExitCode; error: string } | undefined {
  const { control, gates } = snapshot.state;
  const squadGate = [...gates.values()].find(({ reason }) => reason === "model" || reason === "day-budget");
  if (stopped) return { exit: EXIT.failed, error: "Interrupted. The next run goes on from here." };
  if (passedOver.size > 0) return { exit: EXIT.failed, error: [...passedOver].join("\n") };
  if (snapshot.problems.some(({ severity }) => severity === "error")) {
    return { exit: EXIT.failed, error: "What depends on these files is left alone until they are fixed." };
  }
  if (control.paused) return { exit: EXIT.refused, error: "The squad is paused." };
  return squadGate && { exit: EXIT.refused, error: `${squadGate.title}.` };
}

async function remoteJobs(checkout: Checkout, { branch, root }: Snapshot): Promise<(job: string) => boolean> {
  const tip = await checkout.remoteTip(branch);
  const files = tip ? await checkout.list(tip, [`${root}/${ENGINE_FOLDER}/jobs`]) : new Map();
  return (job) => files.has(`${root}/${recordFile("jobs", job)}`);
}
