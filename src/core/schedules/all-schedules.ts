import { resolveTarget } from "../channels/address.ts";
import type { Definitions } from "../definitions.ts";
import { SETTINGS_FILE } from "../layout.ts";
import type { Schedule, ScheduleRecord } from "../records.ts";
import { suggest } from "../suggest.ts";
import { CHANNEL_FACTS } from "../target.ts";

/** Those in the settings, then those that the CLI and bots made. Where both have an id, the settings' stands, even broken. */
export function allSchedules(
  { settings }: Definitions,
  records: ReadonlyMap<string, ScheduleRecord>,
): Map<string, Schedule> {
  const all = new Map(settings.schedules.map((schedule) => [schedule.id, schedule]));
  const broken = new Set(settings.brokenSchedules?.map(({ id }) => id));
  for (const { id, own } of records.values()) if (own && !all.has(id) && !broken.has(id)) all.set(id, own);
  return all;
}

/** What to say of a schedule that the settings define, but wrongly. */
export function whyBroken({ settings }: Definitions, id: string): string | undefined {
  const broken = settings.brokenSchedules?.find((other) => other.id === id);
  return broken && `The schedule "${id}" has errors at ${SETTINGS_FILE}:${broken.line}. Run \`forgeline validate\`.`;
}

interface Missing {
  key: string;
  message: string;
}

/** The first thing that a schedule names and that does not exist. Until that is mended it stays due, and does not fire. */
export function missingFrom(definitions: Definitions, schedule: Schedule): Missing | undefined {
  return allMissingFrom(definitions, schedule)[0];
}

export function allMissingFrom(definitions: Definitions, schedule: Schedule): Missing[] {
  const { settings } = definitions;
  const { bot = settings.leader, workflow, skill, target } = schedule;
  const unknown = unknownIn(definitions, workflow ? { workflow } : { bot, skill });
  if (!target || target.channel === "github" || resolveTarget(settings, target).to !== undefined) return unknown;
  const { channel } = target;
  const remedy = CHANNEL_FACTS[channel].isConversation
    ? "Ask for the schedule in the conversation that is to get them."
    : `Give its channel_target, or set channels.${channel}.target in ${SETTINGS_FILE}.`;
  const message = `Its results have no place to go in the channel "${channel}". ${remedy}`;
  return [{ key: "channel", message }, ...unknown];
}

export function unknownIn(
  { bots, workflows, skills }: Definitions,
  { bot, workflow, skill }: Pick<Schedule, "bot" | "workflow" | "skill">,
): Missing[] {
  const lacks = (key: string, name: string | undefined, known: ReadonlyMap<string, unknown>) =>
    name === undefined || known.has(name)
      ? []
      : [{ key, message: `There is no ${key} "${name}". ${suggest(name, [...known.keys()])}` }];
  return [...lacks("workflow", workflow, workflows), ...lacks("bot", bot, bots), ...lacks("skill", skill, skills)];
}
