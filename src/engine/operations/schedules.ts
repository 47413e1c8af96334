import { Failure } from "../../core/failure.ts";
import { historyFile } from "../../core/layout.ts";
import type { Schedule, ScheduleRecord, ScheduleRun } from "../../core/records.ts";
import { allSchedules, whyBroken } from "../../core/schedules/all-schedules.ts";
import { readRuns } from "../../core/schedules/history.ts";
import { clockOf } from "../../core/schedules/schedule-facts.ts";
import { suggest } from "../../core/suggest.ts";
import { textOf } from "../../files/text-of.ts";
import type { Snapshot } from "../../store/snapshot.ts";

export interface ScheduleView
  extends Omit<Schedule, "target">,
    Pick<ScheduleRecord, "next" | "slot" | "missed" | "result" | "ended" | "summary"> {
  channel?: string;
  channel_target?: string;
  /** The job or project of the run that has not ended. */
  running?: string;
  /** `next` has passed, and no tick has come since. */
  due: boolean;
}

export async function listSchedules({ definitions, state }: Snapshot, now: string): Promise<ScheduleView[]> {
  const views: ScheduleView[] = [];
  for (const schedule of allSchedules(definitions, state.schedules).values()) {
    const { target, ...keys } = schedule;
    const {
      clock,
      slot,
      missed = 0,
      result,
      ended,
      summary,
      job,
      project,
      ...record
    } = state.schedules.get(keys.id) ?? {};
    const recorded = clock === clockOf(schedule) && "next" in record ? record.next : undefined;
    const next = schedule.enabled ? (recorded ?? (await firstSlot(schedule, now))) : undefined;
    const standing = { next, due: next !== undefined && next <= now, running: job ?? project, slot, missed };
    views.push({ ...keys, channel: target?.channel, channel_target: target?.to, ...standing, result, ended, summary });
  }
  return views;
}

/** Only a schedule that no tick has seen needs the cron library. */
async function firstSlot(schedule: Schedule, now: string): Promise<string> {
  const { slotAfter } = await import("../../core/schedules/cron.ts");
  return new Date(slotAfter(schedule, Date.parse(now))).toISOString();
}

export function scheduleNamed({ definitions, state }: Snapshot, id: string): Schedule {
  const all = allSchedules(definitions, state.schedules);
  const schedule = all.get(id) ?? all.get(id.normalize().toLowerCase());
  if (schedule) return schedule;
  const broken = whyBroken(definitions, id.normalize().toLowerCase());
  if (broken) throw new Failure(broken, { suggested: ["forgeline validate"] });
  throw new Failure(`There is no schedule "${id}". ${suggest(id, [...all.keys()])}`, {
    suggested: ["forgeline schedule list"],
  });
}

/** Newest first. */
export async function scheduleHistory(snapshot: Snapshot, name: string): Promise<ScheduleRun[]> {
  const path = historyFile(scheduleNamed(snapshot, name).id);
  const bytes = (await snapshot.readState([path])).get(path);
  return bytes ? readRuns(textOf(bytes)).reverse() : [];
}
