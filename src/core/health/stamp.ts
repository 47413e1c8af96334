import type { Definitions, Settings } from "../definitions.ts";
import { digest } from "../digest.ts";
import type { Listing } from "../git-terms.ts";
import { SETTINGS_FILE } from "../layout.ts";

/** A digest of all that shapes how bots work. Schedules are left out, since they only say when work starts. */
export function definitionsDigest(defined: Listing, settings: Settings): string {
  const files = [...defined].filter(([path]) => path !== SETTINGS_FILE).map((entry) => entry.join(" "));
  return digest(files.sort(), { ...settings, schedules: undefined, brokenSchedules: undefined }).slice(0, 12);
}

/** What a job ran under: all the definitions, and then its own bot's. */
export function stampOf(definitions: Definitions, bot: string | undefined): string | undefined {
  const own = definitions.bots.get(bot ?? "");
  return own && definitions.digest && `${definitions.digest}-${digest(own).slice(0, 6)}`;
}

export function readStamp(stamp: string | undefined): { all?: string; own?: string } {
  const [all, own] = stamp?.split("-") ?? [];
  return { all, own };
}
