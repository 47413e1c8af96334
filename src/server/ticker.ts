import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import type { Fact } from "../core/facts.ts";
import { messageOf } from "../core/failure.ts";
import { goneHolders } from "../core/jobs/gone-holders.ts";
import { backgroundWork } from "../engine/background-work.ts";
import { keptResults } from "../engine/kept-results.ts";
import type { LocalSquad } from "../engine/open-local.ts";
import { isThisProcess } from "../engine/processes.ts";
import { redactAll } from "../engine/redact-all.ts";
import type { Runtime, Submit, World } from "../engine/runtime.ts";
import { type TickOutcome, tick } from "../engine/tick.ts";
import { turnsInProcess } from "../store/git/take-turns.ts";
import type { Snapshot } from "../store/snapshot.ts";

export interface Ticker {
  /** For reading. Whatever writes goes through `turn`. */
  runtime: Pick<Runtime, "repository" | "read" | "filter" | "now">;
  /** The state as the last tick left it. */
  latest(): Snapshot;
  /** Resolves when the next tick has ended, or `signal` aborts. */
  nextTick(signal: AbortSignal): Promise<void>;
  /** Runs an operation that ticks, after those that came before it. */
  turn(operation: (runtime: Runtime) => Promise<TickOutcome>): Promise<TickOutcome>;
  /** A whole tick. All who ask before it starts share it. */
  sweep(): Promise<TickOutcome>;
  /** A tick that reads git afresh, and asks GitHub nothing. */
  catchUp(): Promise<TickOutcome>;
  /** When a sweep last got through, and whether the newest one did. */
  health(): { lastTick?: string; isFailing: boolean };
  jobsRunning(): number;
  /** Resolves once no job runs and no tick is left. */
  idle(): Promise<void>;
  /** Lands the results that failed pushes have left, and throws if they fail again. */
  flush(): Promise<void>;
}

/**
 * One tick at a time, with the jobs running beside them. A tick that waited for its jobs would hold up every gate
 * and schedule, and ticks side by side would race each other for the branch.
 */
export function startTicker(squad: Pick<LocalSquad, "runtime" | "handOff">, first: Snapshot): Ticker {
  const { runtime } = squad;
  const kept = keptResults(runtime.resultsFolder);
  const inTurn = turnsInProcess();
  const ticks = new EventEmitter().setMaxListeners(0);
  /** The claims whose jobs are at work, as `job nonce`. */
  const working = new Set<string>();
  const health: ReturnType<Ticker["health"]> = { isFailing: false };
  let latest = first;
  let queuedSweep: Promise<TickOutcome> | undefined;

  const warn = (error: unknown) => runtime.onProgress({ kind: "warning", text: messageOf(error) });
  const catchUp = () => turn((runtime) => tick(runtime, { observe: false, lands: true }));
  const submit: Submit = async (facts) => (await turn((runtime) => tick(runtime, { facts, observe: false }))).snapshot;

  const { track, idle } = backgroundWork(warn);

  const work: World["work"] = async (job, snapshot) => {
    const claim = `${job.id} ${job.claim?.nonce}`;
    working.add(claim);
    const done = runtime.world.work(job, snapshot, submit).then(async (result) => {
      if (result) kept.keep(await redactAll(runtime.filter, result));
    });
    // A failure to land is told by its own turn, and the next sweep tries again.
    track(done.finally(() => working.delete(claim)).then(() => catchUp().catch(() => {})));
    return undefined;
  };

  const turn: Ticker["turn"] = (operation) => {
    const result = inTurn(async () => {
      // With a nonce for each tick, a late result is never taken for that of a newer claim on the same job.
      const runner = { ...runtime.runner, nonce: randomUUID() };
      const outcome = await operation({ ...runtime, runner, world: { ...runtime.world, work } });
      latest = outcome.snapshot;
      const isForOthers = [...latest.state.jobs.values()].some(
        (job) => job.status === "queued" && runner.accepts?.(job, latest) === false,
      );
      if (isForOthers) await squad.handOff(outcome);
      for (const failure of outcome.failures) warn(failure);
      ticks.emit("tick");
      return outcome;
    });
    track(result);
    return result;
  };

  /** A claim can land although its push seems to fail. Its holder lives on, so nobody else would free it. */
  function forgottenClaims({ state }: Snapshot): Fact[] {
    return goneHolders(
      state,
      "ended",
      ({ holder, nonce }, job) => isThisProcess(holder) && !working.has(`${job} ${nonce}`),
    );
  }

  async function sweepNow(runtime: Runtime): Promise<TickOutcome> {
    queuedSweep = undefined;
    try {
      const snapshot = await runtime.read({ fetch: true });
      const outcome = await tick(runtime, { snapshot, facts: forgottenClaims(snapshot), observe: true });
      Object.assign(health, { lastTick: runtime.now(), isFailing: false });
      return outcome;
    } catch (error) {
      health.isFailing = true;
      throw error;
    }
  }

  return {
    runtime,
    turn,
    catchUp,
    latest: () => latest,
    health: () => health,
    jobsRunning: () => working.size,
    nextTick: async (signal) => void (await once(ticks, "tick", { signal }).catch(() => {})),
    sweep() {
      queuedSweep ??= turn(sweepNow);
      return queuedSweep;
    },
    idle,
    async flush() {
      if (kept.all().length > 0) await catchUp();
    },
  };
}
