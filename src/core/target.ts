/** The services that a message can go to. The last two are conversations on a person's own machine. */
export const CHANNELS = ["github", "slack", "telegram", "library", "terminal"] as const;

/** `to` is an issue's number, a chat's id or a conversation's. Left out, it is the channel's default. */
export interface Target {
  channel: (typeof CHANNELS)[number];
  to?: string;
}
