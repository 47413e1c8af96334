import type { Settings } from "../definitions.ts";
import { CHANNEL_FACTS, CHANNELS, type Channel, type Target } from "../target.ts";

/** With the channel's default filled in, if the settings have one. */
export function resolveTarget(settings: Settings, { channel, to }: Target): Target {
  return { channel, to: to ?? settings.channels[channel]?.target };
}

/** Such as `slack C0123`. Two targets are the same place when their addresses are equal. */
export function addressOf(settings: Settings, target: Target): string {
  const { channel, to } = resolveTarget(settings, target);
  return to === undefined ? channel : `${channel} ${to}`;
}

/** The variable that holds the channel's token, if it has one of its own. */
export function tokenEnvOf(settings: Settings, channel: Channel): string | undefined {
  return settings.channels[channel]?.tokenEnv ?? CHANNEL_FACTS[channel].tokenEnv;
}

export function tokenOf(settings: Settings, channel: Channel, env: Record<string, string | undefined>) {
  return env[tokenEnvOf(settings, channel) ?? ""]?.trim() || undefined;
}

export function channelSecrets(settings: Settings): string[] {
  return CHANNELS.flatMap((channel) => tokenEnvOf(settings, channel) ?? []);
}
