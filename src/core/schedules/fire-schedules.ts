import { digest } from "../digest.ts";
import type { Draft } from "../draft.ts";
import { soleProject } from "../events/sole-project.ts";
import { queueJob } from "../jobs/queue-job.ts";
import { recordFile } from "../layout.ts";
import { requestProject } from "../projects/request-project.ts";
import { isLive, type Schedule, type ScheduleRecord } from "../records.ts";
import { allSchedules, missingFrom } from "./all-schedules.ts";
import { removeSchedule, tellOf } from "./change-schedules.ts";
import { latestSlot, MOST_MISSED, slotAfter } from "./cron.ts";
import { addRun } from "./history.ts";
import { clockOf, inputsOf } from "./schedule-facts.ts";

const iso = (time: number) => new Date(time).toISOString();

/** The record and the job are one commit, so of many machines that find a slot due, one fires it. */
export function fireSchedules(draft: Draft): void {
  const all = allSchedules(draft.definitions, draft.schedules);
  for (const id of draft.schedules.keys()) {
    // The record may be a broken schedule's, even one whose id is what is wrong.
    if (all.has(id) || draft.definitions.settings.brokenSchedules) continue;
    removeSchedule(draft, id);
    tellOf(draft, { id, cron: "", source: "settings" }, "modify", "removed");
  }
  for (const schedule of all.values()) {
    const record = draft.schedules.get(schedule.id);
    const isBroken =
      !record &&
      !draft.before.schedules.has(schedule.id) &&
      draft.before.files.has(recordFile("schedules", schedule.id));
    if (isBroken) continue;
    if (record?.clock !== clockOf(schedule) || (schedule.enabled && !record.next)) wind(draft, schedule, record);
    else if (schedule.enabled && record.next && record.next <= draft.now && !draft.control.paused) {
      if (!missingFrom(draft.definitions, schedule)) takeSlot(draft, schedule, record, record.next);
    }
  }
}

/** A new or retimed schedule starts with its next slot. A clock that lags does not bring an old one back. */
function wind(draft: Draft, schedule: Schedule, record: ScheduleRecord | undefined): void {
  const { id, enabled, source } = schedule;
  const from = Math.max(Date.parse(draft.now), Date.parse(record?.slot ?? draft.now));
  const next = enabled ? iso(slotAfter(schedule, from)) : undefined;
  const own = source === "settings" ? undefined : schedule;
  draft.schedules.set(id, { id, missed: 0, ...record, own, clock: clockOf(schedule), next });
  if (!draft.scheduled.some((event) => event.kind === "modify" && event.schedule === id))
    tellOf(draft, schedule, "modify", next ? `next at ${next}` : "disabled");
}

function takeSlot(draft: Draft, schedule: Schedule, record: ScheduleRecord, first: string): void {
  const latest = latestSlot(schedule, Date.parse(first), Date.parse(draft.now));
  const [slot, { missed }] = [iso(latest.slot), latest];
  const taken = { ...record, next: iso(slotAfter(schedule, latest.slot)), slot, missed };
  const inputs = schedule.inputs && inputsOf(draft.before, schedule.inputs);
  const seen = inputs && digest([...inputs]);
  const running =
    record.job ?? record.project ?? liveJobOf(draft, schedule) ?? soleProject(draft, schedule.workflow)?.id;
  const isStale = inputs && (inputs.size === 0 || seen === record.seen);
  if (running || isStale) {
    const summary = running ? `${running} still runs` : "its inputs hold nothing new";
    draft.schedules.set(schedule.id, taken);
    addRun(draft, schedule.id, { slot, status: "skipped", ended: draft.now, missed, usd: 0, summary });
    tellOf(draft, schedule, "skip", `skipped, as ${summary}`);
    return;
  }
  const run = start(draft, schedule, slot);
  draft.schedules.set(schedule.id, {
    ...taken,
    ...run,
    running_for: slot,
    running_since: draft.now,
    running_missed: missed || undefined,
    seen,
  });
  const late = missed > 0 ? ` (${missed}${missed === MOST_MISSED ? " or more" : ""} missed)` : "";
  tellOf(draft, schedule, "fire", `fired for ${slot}${late}`, run);
}

/** One that outlived a schedule of the same id, or that a person's answer started again. */
function liveJobOf({ jobs }: Draft, { id }: Schedule): string | undefined {
  return jobs.values().find((job) => job.schedule === id && isLive(job))?.id;
}

function start(draft: Draft, schedule: Schedule, slot: string): Pick<ScheduleRecord, "job" | "project"> {
  const {
    id,
    task,
    workflow,
    bot = draft.definitions.settings.leader,
    skill,
    target,
    inputs,
    output,
    depth = 0,
  } = schedule;
  const name = `${id}-${slot
    .slice(0, 19)
    .replace(/:00$|[:-]/g, "")
    .replace("T", "-")}`;
  const by = `schedule ${id}`;
  if (!workflow) {
    const work = { message: task, skill, inputs, output, target, depth };
    return { job: queueJob(draft, { id: name, bot, cause: "schedule", schedule: id, by, ...work }).id };
  }
  const project = requestProject(draft, { kind: "project-requested", key: name, goal: task, workflow, slug: name, by });
  if (project) project.progress.schedule = id;
  return { project: project?.id };
}
