import { isDeepStrictEqual } from "node:util";
import { type Draft, say } from "../draft.ts";
import type { Fact } from "../facts.ts";
import { historyFile } from "../layout.ts";
import type { Schedule, ScheduleEvent } from "../records.ts";
import { whyNotChanged } from "./why-not-changed.ts";

const asJson = (schedule: Schedule | undefined): unknown => JSON.parse(JSON.stringify(schedule ?? null));

export function changeSchedule(draft: Draft, change: Extract<Fact, { kind: "schedule-changed" }>): void {
  if (whyNotChanged(draft.definitions, { ...draft.before, schedules: draft.schedules }, change)) return;
  const { id, to, maker } = change;
  const record = draft.schedules.get(id);
  if (isDeepStrictEqual(asJson(record?.own), asJson(to))) return;
  if (to) draft.schedules.set(id, { id, missed: 0, ...record, own: to });
  else removeSchedule(draft, id);
  const schedule = to ?? record?.own;
  if (schedule) tellOf(draft, schedule, "modify", `${to ? "set" : "deleted"} by ${maker.name}`);
}

/** A run that has begun goes on. A job holds its own target, so its result is still delivered. */
export function removeSchedule(draft: Draft, id: string): void {
  draft.schedules.delete(id);
  if (draft.before.files.has(historyFile(id)) || draft.files.has(historyFile(id)))
    draft.files.set(historyFile(id), null);
}

export function tellOf(
  draft: Draft,
  { id, cron, source }: Pick<Schedule, "id" | "cron" | "source">,
  kind: ScheduleEvent["kind"],
  detail: string,
  run: Pick<ScheduleEvent, "job" | "project"> = {},
): void {
  draft.scheduled.push({ kind, schedule: id, cron, source, ...run, detail });
  say(draft, `schedule ${id}`, detail);
}
