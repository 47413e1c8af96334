import { randomUUID } from "node:crypto";
import { messageOf } from "../../core/failure.ts";
import type { Job, ScheduleRecord } from "../../core/records.ts";
import type { Target } from "../../core/target.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { whyNotHere } from "../agents/model-for.ts";
import type { LocalSquad } from "../open-local.ts";
import type { Runtime } from "../runtime.ts";
import { tick } from "../tick.ts";
import { realWorld } from "../world/real-world.ts";

const TICK_MS = 30_000;

export interface Timekeeping {
  /** Whether it is one of the conversations here, and how that is told. */
  holds(target: Target): boolean;
  tell(conversation: string, text: string): Promise<void>;
  /** The schedules that it sees to: all, or those that deliver here. Left out, it only collects messages. */
  fires?: "all" | "own";
  everyMs?: number;
  /** Takes in whatever runs in the background. */
  track(work: Promise<unknown>): void;
}

/** Ticks now and at intervals, until the squad's `signal` is aborted. Away from GitHub it also runs scheduled work. */
export function keepTime(squad: LocalSquad, { holds, tell, fires, everyMs = TICK_MS, track }: Timekeeping) {
  const { runtime, around } = squad;
  const warn = (text: string) => around.onProgress({ kind: "warning", text });
  const works = fires !== undefined && !around.onGitHub;
  const isHere = (target?: Target) => target !== undefined && holds(target);
  const runner: Runtime["runner"] = {
    ...runtime.runner,
    takes: works ? "all" : "none",
    accepts: (job, snapshot) =>
      isScheduled(job, snapshot) &&
      (fires === "all" || isHere(targetOf(job, snapshot))) &&
      !whyNotHere(job, around, snapshot),
    reaches: (target, settings) =>
      !around.signal.aborted && (holds(target) || (runtime.runner.reaches?.(target, settings) ?? false)),
  };
  const world = realWorld({ ...around, tell });
  let isReading = false;

  function hasWork({ state: { schedules, messages }, definitions }: Snapshot): boolean {
    if (fires === "all") return schedules.size + definitions.settings.schedules.length + messages.size > 0;
    const isDue = ({ own, next, job, project }: ScheduleRecord) =>
      isHere(own?.target) && (job ?? project ?? (next && next <= around.now()));
    return messages.values().some(holds) || (fires === "own" && schedules.values().some(isDue));
  }

  async function tickIfNeeded(): Promise<void> {
    // A tick lasts as long as its jobs, so ticks overlap. Fetches that hang must not pile up, though.
    if (isReading) return;
    isReading = true;
    const snapshot = await around.read({ fetch: true }).finally(() => {
      isReading = false;
    });
    if (around.signal.aborted || !hasWork(snapshot)) return;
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

function targetOf({ target, project = "" }: Job, { state }: Snapshot): Target | undefined {
  return target ?? state.schedules.get(state.projects.get(project)?.progress.schedule ?? "")?.own?.target;
}

/** A schedule's job, one of a project that a schedule or an event started, or a child of either. */
function isScheduled(job: Job, { state }: Snapshot): boolean {
  const line = [job, ...(job.ancestors ?? []).flatMap((id) => state.jobs.get(id) ?? [])];
  return line.some(({ schedule, project }) => {
    const progress = state.projects.get(project ?? "")?.progress;
    return schedule ?? progress?.schedule ?? progress?.chain;
  });
}
