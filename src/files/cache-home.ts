import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

/** What Forgeline keeps for this user and can make again. A relative folder would lie in whatever repository is at hand. */
export function cacheHome({ XDG_CACHE_HOME: given = "" }: NodeJS.ProcessEnv): string {
  return join(isAbsolute(given) ? given : join(homedir(), ".cache"), "forgeline");
}
