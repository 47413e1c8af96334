import { isOtherConversation } from "../channels/may-deliver.ts";
import type { Definitions } from "../definitions.ts";
import type { ScheduleChanged } from "../facts.ts";
import { recordFile, SETTINGS_FILE } from "../layout.ts";
import type { State } from "../records.ts";
import { allSchedules, whyBroken } from "./all-schedules.ts";

export const MOST_SCHEDULES = 2000;

/** The one rule for who may set or delete which schedule. It is asked again as the change is committed. */
export function whyNotChanged(
  definitions: Definitions,
  { schedules, files }: Pick<State, "schedules" | "files">,
  { id, to, maker }: ScheduleChanged,
): string | undefined {
  const all = allSchedules(definitions, schedules);
  const old = all.get(id);
  if (old?.source === "settings")
    return `The schedule "${id}" is defined in ${SETTINGS_FILE}:${old.line}. Change it there.`;
  const broken = whyBroken(definitions, id);
  if (broken) return broken;
  if (!schedules.has(id) && files.has(recordFile("schedules", id)))
    return `The file of the schedule "${id}" cannot be read. Run \`forgeline validate\`.`;
  if (maker.bot && isOtherConversation(old?.target, maker.bot.origin))
    return `The schedule "${id}" belongs to another conversation. For a new one, choose another id.`;
  if (old && maker.bot?.isLeader === false && (old.source !== "bot" || old.by !== maker.name))
    return `The schedule "${id}" is ${old.by ?? "someone else"}'s. You may change only your own.`;
  if (!to) return undefined;
  if (!old && all.size >= MOST_SCHEDULES)
    return `There are ${MOST_SCHEDULES} schedules, which is the limit. Delete one.`;
  const { botSchedules } = definitions.settings.limits;
  const byBots = [...all.values()].filter((other) => other.source === "bot" && other !== old).length;
  if (to.source === "bot" && byBots >= botSchedules)
    return `Bots may keep ${botSchedules} schedules (limits.bot_schedules). Delete one first.`;
  return undefined;
}
