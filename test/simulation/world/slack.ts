import type { Sending } from "../../../src/channels/send-to-service.ts";

/** How each live runner posts, by its token. */
export const posters = new Map<string, (text: string) => Promise<void>>();

/** Stands in for the HTTP client of Slack and Telegram. Like them, it cannot tell a repeat from a new message. */
export async function sendToService({ token, text }: Sending) {
  return posters
    .get(token)?.(text)
    .catch((error) => ({ error: error.message, parts: 0 }));
}
