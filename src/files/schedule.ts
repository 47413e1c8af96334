import { basename } from "node:path/posix";
import * as v from "valibot";
import type { BrokenSchedule, Settings } from "../core/definitions.ts";
import type { Parsed, Problem } from "../core/problem.ts";
import { RUN_STATUSES, type Schedule, type ScheduleRecord } from "../core/records.ts";
import { cronProblem } from "../core/schedules/cron.ts";
import { isTimeZone } from "../core/schedules/wall-clock.ts";
import { MOST_SCHEDULES } from "../core/schedules/why-not-changed.ts";
import { CHANNEL_FACTS, CHANNELS } from "../core/target.ts";
import { check, fields } from "./check.ts";
import { type Document, readDocument } from "./document.ts";
import { choice, count, flag, scalar, text, time } from "./scalars.ts";
import { defined, filledText, reportName, reportNames } from "./shared-schemas.ts";

const maybe = v.optional;
export const MOST_TASK = 65_535;

/** It names a file, a job and a branch, so letter case makes no difference. */
const scheduleId = scalar("up to 48 letters, digits, - and _, such as daily-report", (typed) =>
  /^[\p{L}\p{N}][\p{L}\p{N}\p{M}_-]{0,47}$/u.test(typed) ? typed.normalize().toLowerCase() : undefined,
);

// An expression with no quotes is not YAML, so its comment comes along with it.
const bare = (typed: string) => typed.replace(/ #.*/, "").trim().replace(/\s+/g, " ");
const cron = scalar(
  "a cron expression",
  (typed) => (cronProblem(bare(typed)) ? undefined : bare(typed)),
  (typed) => cronProblem(bare(typed)) ?? "",
);

const timezone = scalar("a time zone's full name, such as Europe/Berlin, or UTC", (typed) =>
  isTimeZone(typed) ? typed : undefined,
);

const entries = {
  id: scheduleId,
  cron,
  task: v.pipe(filledText, v.maxLength(MOST_TASK, `must be at most ${MOST_TASK} characters.`)),
  bot: maybe(filledText),
  workflow: maybe(filledText),
  skill: maybe(filledText),
  timezone: maybe(timezone, "UTC"),
  enabled: maybe(flag, "true"),
  channel: maybe(choice(CHANNELS)),
  // A program names its conversations, so even a space at the end tells two apart.
  channel_target: maybe(v.pipe(text, v.nonEmpty("is empty. Fill it in, or remove the key."))),
};

const settingsEntries = { ...entries, inputs: maybe(reportNames), output: maybe(reportName) };
type Typed = v.InferOutput<v.ObjectSchema<typeof settingsEntries, undefined>>;

/** What is wrong between keys that are each right. */
function clash({ bot, workflow, skill, inputs, output, channel, channel_target }: Typed): string | undefined {
  const [other] = Object.keys(defined({ bot, skill, inputs, output }));
  if (workflow && other) return `A schedule with a "workflow" takes no "${other}". Set that in the workflow's nodes.`;
  if (channel === "github" && !/^(#?[1-9]\d{0,9})?$/.test(channel_target ?? ""))
    return 'On GitHub, "channel_target" is the number of an issue, such as 12.';
  if (channel && CHANNEL_FACTS[channel].tokenEnv && /\s/.test(channel_target ?? ""))
    return `For ${channel}, "channel_target" is a chat's id, which has no spaces.`;
  if (channel_target && !channel) return 'A schedule with a "channel_target" needs a "channel" too.';
  return undefined;
}

function scheduleOf({ channel, channel_target: to, ...rest }: Typed): Omit<Schedule, "source"> {
  return defined({
    ...rest,
    target: channel && defined({ channel, to: channel === "github" ? to?.replace("#", "") : to }),
  });
}

function held(schema: v.GenericSchema<unknown, Typed>) {
  return v.pipe(
    schema,
    v.rawTransform(({ dataset, addIssue }) => {
      const message = clash(dataset.value);
      if (message) addIssue({ message });
      return scheduleOf(dataset.value);
    }),
  );
}

/** As the CLI and bots give one. */
export const givenSchedule = held(v.object(entries));

export const settingsSchedule = held(fields(settingsEntries));

/** The settings' `schedules`. Each is read on its own, so that a wrong one stops nothing but itself. */
export function readSettingsSchedules(file: string, document: Document) {
  const read: Pick<Settings, "schedules" | "brokenSchedules"> = { schedules: [] };
  const problems: Problem[] = [];
  const refuse = (broken: BrokenSchedule, found: Problem[]) => {
    read.brokenSchedules ??= [];
    read.brokenSchedules.push(broken);
    for (const problem of found) problems.push(problem);
  };
  const error = (line: number, message: string): Problem[] => [{ file, line, severity: "error", message }];

  const all = check(v.optional(v.array(v.unknown()), []), document, file, ["schedules"]);
  if (!all.value) refuse({ line: document.lineOf(["schedules"]) }, all.problems);
  const ids = new Set<string | undefined>();
  for (const [index, typed] of (all.value ?? []).entries()) {
    const line = document.lineOf(["schedules", index]);
    if (index === MOST_SCHEDULES) {
      refuse({ line }, error(line, `There may be ${MOST_SCHEDULES} schedules. Those from here on do not fire.`));
      break;
    }
    const { value, problems: found } = check(settingsSchedule, document, file, ["schedules", index]);
    const id = scheduleIdIn(typed);
    const twin = id && ids.has(id) ? error(line, 'Another schedule has the same "id". Give each its own.') : [];
    if (!value || twin.length > 0) refuse(defined({ id, line }), [...twin, ...found]);
    else read.schedules.push({ ...value, source: "settings", line });
    ids.add(id);
  }
  return { read, problems };
}

/** The id of a schedule as it is written, whatever else is wrong with it. */
export function scheduleIdIn(typed: unknown): string | undefined {
  return v.parse(v.fallback(v.optional(scheduleId), undefined), Object(typed).id);
}

/** Whether a schedule as it is written is turned off, whatever else is wrong with it. */
export function isOff(typed: unknown): boolean {
  return v.safeParse(flag, Object(typed).enabled).output === false;
}

const standing = v.object({
  clock: maybe(text),
  next: maybe(time),
  slot: maybe(time),
  missed: maybe(count, "0"),
  job: maybe(text),
  project: maybe(text),
  running_for: maybe(time),
  running_since: maybe(time),
  running_missed: maybe(count),
  result: maybe(choice(RUN_STATUSES)),
  ended: maybe(time),
  summary: maybe(text),
  seen: maybe(text),
}) satisfies v.GenericSchema<unknown, Omit<ScheduleRecord, "id" | "own">>;

const maker = v.object({ source: maybe(choice(["cli", "bot"]), "cli"), by: maybe(text), depth: maybe(count) });

/** A file with a `cron` holds the schedule too, and its body is the task. */
export function readScheduleRecord(file: string, bytes: Uint8Array): Parsed<ScheduleRecord> {
  const read = readDocument(file, bytes, { trustBody: true });
  if (!read.value) return { problems: read.problems };
  const [document, id] = [read.value, basename(file, ".md")];
  const { value, problems } = check(standing, document, file);
  // A record with no schedule is deleted, which must not happen to a file whose `cron` is misspelt or missing.
  const isOwn =
    ["cron", "source"].some((key) => key in document.data) || (!value?.clock && document.body.trim() !== "");
  if (!value || !isOwn) return { value: value && { id, ...value }, problems };
  const whole = { ...document, data: { ...document.data, id, task: document.body } };
  const [schedule, made] = [check(givenSchedule, whole, file), check(maker, whole, file)];
  const own = schedule.value && made.value && { ...schedule.value, ...made.value, id };
  return { value: own && { id, ...value, own }, problems: [...schedule.problems, ...made.problems] };
}
