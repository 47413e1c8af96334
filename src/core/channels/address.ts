import type { Settings } from "../definitions.ts";
import type { Target } from "../target.ts";

/** With the channel's default filled in, if the settings have one. */
export function resolveTarget(settings: Settings, { channel, to }: Target): Target {
  return { channel, to: to ?? settings.channels[channel]?.target };
}

/** Such as `slack C0123`. Two targets are the same place when their addresses are equal. */
export function addressOf(settings: Settings, target: Target): string {
  const { channel, to } = resolveTarget(settings, target);
  return to === undefined ? channel : `${channel} ${to}`;
}
