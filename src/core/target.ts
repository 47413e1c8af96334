interface ChannelFacts {
  /** Where an outside service's token is, unless the settings say otherwise. */
  tokenEnv?: string;
  /** A conversation on a person's own machine, which only its program reaches. */
  isConversation?: true;
}

const TABLE = {
  github: {},
  slack: { tokenEnv: "SLACK_BOT_TOKEN" },
  telegram: { tokenEnv: "TELEGRAM_BOT_TOKEN" },
  library: { isConversation: true },
  terminal: { isConversation: true },
} satisfies Record<string, ChannelFacts>;

export type Channel = keyof typeof TABLE;

/** Where a message can go. A channel with a token has its client in `src/channels/services/<name>.ts`. */
export const CHANNEL_FACTS: Record<Channel, ChannelFacts> = TABLE;
export const CHANNELS = Object.keys(TABLE) as Channel[];

/** `to` is an issue's number, a chat's id or a conversation's. Left out, it is the channel's default. */
export interface Target {
  channel: Channel;
  to?: string;
}

/** Those that the settings can configure, and that a schedule can name. */
export const SERVICE_CHANNELS = CHANNELS.filter((name) => !CHANNEL_FACTS[name].isConversation);
