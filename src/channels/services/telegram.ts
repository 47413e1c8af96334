import { BREAK, withoutMentions } from "../../core/plain-text.ts";
import type { Service } from "../service.ts";

const REMEDIES: Record<number, string> = {
  400: "Check the chat's id.",
  401: "Replace the token.",
  403: "Add the bot to the chat, or send it /start.",
  404: "Replace the token.",
};

export const service: Service = {
  baseUrl: "https://api.telegram.org",
  longest: 4096,
  // With no `parse_mode` nothing is markup, but Telegram still finds mentions, and commands that a tap would send.
  escape: (text) => withoutMentions(text).replace(/(?<![\w/])\/(?=\w+(?![\w/]))/g, `/${BREAK}`),
  request: ({ token, to, text }) => ({
    path: `/bot${token}/sendMessage`,
    body: { chat_id: to, text, link_preview_options: { is_disabled: true } },
  }),
  read({ status, body: { ok, description, parameters } }) {
    if (ok === true) return undefined;
    if (typeof description !== "string") return { error: `Telegram answered with status ${status}.` };
    const { retry_after, migrate_to_chat_id } = Object(parameters);
    const remedy = migrate_to_chat_id ? `The chat's id is now ${migrate_to_chat_id}.` : REMEDIES[status];
    return {
      error: `Telegram said "${description}". ${remedy ?? ""}`.trim(),
      isRefusal: status in REMEDIES,
      waitMs: Number(retry_after) * 1000 || undefined,
    };
  },
};
