import { randomUUID } from "node:crypto";
import { messageOf } from "../../core/failure.ts";
import type { Job } from "../../core/records.ts";
import type { Target } from "../../core/target.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { LocalSquad } from "../open-local.ts";
import { realWorld } from "../real-world.ts";
import type { Runtime } from "../runtime.ts";
import { tick } from "../tick.ts";
import { whyNotHere } from "./news.ts";

const TICK_MS = 30_000;

export interface Timekeeping {
  /** Whether it is one of the conversations here, and how that is told. */
  holds(target: Target): boolean;
  tell(conversation: string, text: string): Promise<void>;
  /** Left out, it ticks only to collect its conversations' messages. */
  firesSchedules?: boolean;
  everyMs?: number;
  /** Takes in whatever runs in the background. */
  track(work: Promise<unknown>): void;
}

/** Ticks now and at intervals, until the squad's `signal` is aborted. Away from GitHub it also runs scheduled work. */
export function keepTime(squad: LocalSquad, { holds, tell, firesSchedules, everyMs = TICK_MS, track }: Timekeeping) {
  const { runtime, around } = squad;
  const warn = (text: string) => around.onProgress({ kind: "warning", text });
  const works = firesSchedules === true && !around.onGitHub;
  const runner: Runtime["runner"] = {
    ...runtime.runner,
    takes: works ? "all" : "none",
    accepts: (job, snapshot) => isScheduled(job, snapshot) && !whyNotHere(job, around, snapshot),
    reaches: (target, settings) =>
      !around.signal.aborted && (holds(target) || (runtime.runner.reaches?.(target, settings) ?? false)),
  };
  const world = realWorld({ ...around, tell });
  let isReading = false;

  async function tickIfNeeded(): Promise<void> {
    // A tick lasts as long as its jobs, so ticks overlap. Fetches that hang must not pile up, though.
    if (isReading) return;
    isReading = true;
    const snapshot = await around.read({ fetch: true }).finally(() => {
      isReading = false;
    });
    const { state, definitions } = snapshot;
    const hasWork = state.schedules.size + definitions.settings.schedules.length + state.messages.size > 0;
    if (around.signal.aborted || !(firesSchedules ? hasWork : [...state.messages.values()].some(holds))) return;
    const outcome = await tick(
      { ...runtime, world, runner: { ...runner, nonce: randomUUID() } },
      { snapshot, observe: works },
    );
    await squad.handOff(outcome);
    outcome.failures.forEach(warn);
  }

  const start = () => track(tickIfNeeded().catch((error) => warn(messageOf(error))));
  const timer = setInterval(start, everyMs).unref();
  around.signal.addEventListener("abort", () => clearInterval(timer));
  start();
}

/** A schedule's job, one of a project that a schedule or an event started, or a child of either. */
function isScheduled(job: Job, { state }: Snapshot): boolean {
  const line = [job, ...(job.ancestors ?? []).flatMap((id) => state.jobs.get(id) ?? [])];
  return line.some(({ schedule, project }) => {
    const progress = state.projects.get(project ?? "")?.progress;
    return schedule ?? progress?.schedule ?? progress?.chain;
  });
}
