import type { Bot } from "../definitions.ts";

export const WRITING_TOOLS = ["writeFile", "editFile", "moveFile", "deleteFile", "bash"];

/** Whether a bot's changes are kept. With `write: []` it may run commands, and what they leave is dropped. */
export function canWrite(bot: Bot): boolean {
  return bot.write?.length !== 0 && bot.tools.some((name) => WRITING_TOOLS.includes(name));
}
