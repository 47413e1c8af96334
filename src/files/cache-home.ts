import { homedir, userInfo } from "node:os";
import { isAbsolute, join } from "node:path";

/** What Forgeline keeps for this user and can make again. A relative folder would lie in whatever repository is at hand. */
export function cacheHome({ XDG_CACHE_HOME: given = "" }: NodeJS.ProcessEnv): string {
  if (isAbsolute(given)) return join(given, "forgeline");
  // `homedir` gives HOME as it is, even when that is empty.
  return join(isAbsolute(homedir()) ? homedir() : userInfo().homedir, ".cache", "forgeline");
}
