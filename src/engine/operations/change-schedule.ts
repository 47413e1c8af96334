import * as v from "valibot";
import type { ScheduleChanged } from "../../core/facts.ts";
import { EXIT, Failure } from "../../core/failure.ts";
import type { Schedule } from "../../core/records.ts";
import { allSchedules, missingFrom } from "../../core/schedules/all-schedules.ts";
import { whyNotChanged } from "../../core/schedules/why-not-changed.ts";
import { givenSchedule } from "../../files/schedule.ts";
import { defined } from "../../files/shared-schemas.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { scheduleNamed } from "./schedules.ts";

/** As a person or a bot gives them. What is left out of a schedule that exists stays as it is. */
export type ScheduleInput = { id: string; enabled?: boolean } & Partial<
  Record<"cron" | "task" | "bot" | "workflow" | "skill" | "timezone" | "channel" | "channel_target", string>
>;

export function scheduleFrom(
  { definitions, state }: Snapshot,
  input: ScheduleInput,
  made: Pick<Schedule, "source" | "by" | "depth">,
): Schedule {
  const old = allSchedules(definitions, state.schedules).get(input.id.normalize().toLowerCase());
  const { cron, task, timezone, enabled = true, target } = old ?? {};
  const doer = input.workflow
    ? {}
    : { bot: old?.bot, skill: old?.skill, workflow: input.bot ? undefined : old?.workflow };
  const place = input.channel ? {} : { channel: target?.channel, channel_target: target?.to };
  const keys = { cron, task, timezone, enabled, ...doer, ...place, ...defined(input) };
  if (keys.channel === "none") keys.channel = keys.channel_target = undefined;
  const result = v.safeParse(givenSchedule, { ...keys, enabled: `${keys.enabled}` });
  if (!result.success) throw new Failure(result.issues.map(inWords).join("\n"));
  const schedule = { ...result.output, ...made };
  const missing = missingFrom(definitions, schedule);
  if (missing) throw new Failure(missing.message);
  return schedule;
}

function inWords(issue: v.GenericIssue): string {
  const key = v.getDotPath(issue);
  if (!key) return issue.message;
  return issue.input === undefined ? `A new schedule needs its ${key}.` : `The ${key} ${issue.message}`;
}

/** Sets the schedule, or given only its id, deletes it. `submit` commits a fact and gives the state after it. */
export async function commitSchedule(
  snapshot: Snapshot,
  wanted: Schedule | string,
  maker: ScheduleChanged["maker"],
  submit: (change: ScheduleChanged) => Promise<Snapshot>,
): Promise<Snapshot> {
  const to = typeof wanted === "string" ? undefined : wanted;
  const id = typeof wanted === "string" ? scheduleNamed(snapshot, wanted).id : wanted.id;
  const change = { kind: "schedule-changed", id, to, maker } as const;
  const refusal = whyNotChanged(snapshot.definitions, snapshot.state, change);
  if (refusal) throw new Failure(refusal);
  const after = await submit(change);
  const overtaken = whyNotChanged(after.definitions, after.state, change);
  if (overtaken) throw new Failure(overtaken, { exit: EXIT.conflict });
  return after;
}
