import type { Bot } from "../../core/definitions.ts";

/** A spawned bot may answer with a plain reply, unless that would get round the check of its links in `finish`. */
export function endingFor(bot: Bot): "finish" | "either" {
  return bot.tools.includes("checkLinks") ? "finish" : "either";
}
