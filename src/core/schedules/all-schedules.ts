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

/** What a schedule names that does not exist. Until that is mended it stays due, and does not fire. */
export function missingFrom(
  { settings, bots, workflows, skills }: Definitions,
  { bot = settings.leader, workflow, skill, target }: Schedule,
): { key: string; message: string } | undefined {
  if (target && target.channel !== "github" && resolveTarget(settings, target).to === undefined) {
    const { channel } = target;
    const remedy = CHANNEL_FACTS[channel].isConversation
      ? "Ask for the schedule in the conversation that is to get them."
      : `Give its channel_target, or set channels.${channel}.target in ${SETTINGS_FILE}.`;
    return { key: "channel", message: `Its results have no place to go in the channel "${channel}". ${remedy}` };
  }
  const lacks = (key: string, name: string | undefined, known: ReadonlyMap<string, unknown>) =>
    name === undefined || known.has(name)
      ? undefined
      : { key, message: `There is no ${key} "${name}". ${suggest(name, [...known.keys()])}` };
  return workflow ? lacks("workflow", workflow, workflows) : (lacks("bot", bot, bots) ?? lacks("skill", skill, skills));
}
