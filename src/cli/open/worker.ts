import { EXIT } from "../../core/failure.ts";
import { ENGINE_FOLDER, recordFile } from "../../core/layout.ts";
import type { Job } from "../../core/records.ts";
import { whyNotHere } from "../../engine/agents/model-for.ts";
import type { TickOutcome } from "../../engine/tick.ts";
import type { Checkout } from "../../store/git/open-checkout.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Invocation } from "../command.ts";
import { note } from "../print.ts";
import { leftToAction } from "./left-to-action.ts";
import { openRuntime } from "./runtime.ts";

const NO_SANDBOX = "The sandbox does not start on this machine, so jobs that run commands are left to the Action.";

/** For a command that runs jobs on this machine: those that it `wants` and is able to. */
export async function openWorker(
  invocation: Invocation,
  { wants = () => true, streams }: { wants?(job: Job): boolean; streams?: boolean } = {},
) {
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
  let lacksSandbox = (_job: Job, _snapshot: Snapshot) => false;

  const opened = await openRuntime(invocation, {
    takes: "all",
    streams,
    signal: stop.signal,
    accepts(job, snapshot) {
      if (!wants(job)) return false;
      const noModel = whyNotHere(job, invocation, snapshot);
      if (isRemote(job.id)) leftToOrigin.add(`${job.id} is origin's job, which --local never takes.`);
      else if (lacksSandbox(job, snapshot)) leftToOrigin.add(NO_SANDBOX);
      else if (noModel) passedOver.add(noModel);
      else return true;
      return false;
    },
  });
  const { checkout, runtime } = opened;
  const snapshot = await runtime.read({ fetch: true });
  if (!checkout.shared) isRemote = await remoteJobs(checkout, snapshot);
  lacksSandbox = await leftToAction(opened.around, snapshot);

  return {
    ...opened,
    snapshot,
    passedOver,
    leftToOrigin,
    async conclude(outcome: TickOutcome) {
      if (leftToOrigin.size > 0) await opened.handOff(outcome);
      return opened.conclude(outcome);
    },
    stopJobs: () => stop.abort(),
    /** Lets Ctrl-C stop the work without losing it. */
    interruptibly<T>(work: () => Promise<T>): Promise<T> {
      // Not `once`: the lock library ends the process on a signal for which it finds no other listener.
      process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
      return work().finally(() => process.off("SIGINT", interrupt).off("SIGTERM", interrupt));
    },
  };
}

async function remoteJobs(checkout: Checkout, { branch, root }: Snapshot): Promise<(job: string) => boolean> {
  const tip = await checkout.remoteTip(branch);
  const files = tip ? await checkout.list(tip, [`${root}/${ENGINE_FOLDER}/jobs`]) : new Map();
  return (job) => files.has(`${root}/${recordFile("jobs", job)}`);
}
