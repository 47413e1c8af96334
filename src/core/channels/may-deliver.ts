import type { Settings } from "../definitions.ts";
import { CHANNEL_FACTS, CHANNELS, type Target } from "../target.ts";
import { addressOf } from "./address.ts";

/** Whether a bot may have something sent there: only where the user configured, or spoke from. */
export function mayDeliverTo(settings: Settings, target: Target, spokenFrom?: Target): boolean {
  const allowed = [...configuredTargets(settings), ...(spokenFrom ? [spokenFrom] : [])];
  return allowed.some((other) => addressOf(settings, other) === addressOf(settings, target));
}

/** A program's conversations may be with people who are strangers to each other. */
export function isOtherConversation(target: Target | undefined, spokenFrom: Target | undefined): boolean {
  if (!target || !CHANNEL_FACTS[target.channel].isConversation) return false;
  return target.channel !== spokenFrom?.channel || target.to !== spokenFrom.to;
}

/** GitHub's default needs no setting, as it is an issue of the squad's own in the user's repository. */
function configuredTargets(settings: Settings): Target[] {
  const listed = CHANNELS.flatMap((channel) => {
    const { target, otherTargets = [] } = settings.channels[channel] ?? {};
    return [...(target === undefined ? [] : [target]), ...otherTargets].map((to) => ({ channel, to }));
  });
  return [{ channel: "github" }, ...listed, ...settings.schedules.flatMap(({ target }) => target ?? [])];
}
