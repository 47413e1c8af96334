import { withoutMentions } from "../../core/plain-text.ts";
import type { Service } from "../service.ts";

const PASSING = /^(rate_?limited|internal_error|fatal_error|service_unavailable|request_timeout|team_added_to_org)$/;

const REMEDIES: Record<string, string> = {
  not_in_channel: "Invite the app to the channel.",
  channel_not_found: "Check the channel's id, and invite the app to it.",
  is_archived: "Unarchive the channel, or name another.",
  missing_scope: "Give the app the scope chat:write.",
  invalid_auth: "Replace the token.",
  token_revoked: "Replace the token.",
  account_inactive: "Install the app again, and replace the token.",
};

export const service: Service = {
  baseUrl: "https://slack.com/api",
  longest: 4000,
  escape: (text) => withoutMentions(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;"),
  request: ({ token, to, text }) => ({
    path: "/chat.postMessage",
    headers: { authorization: `Bearer ${token}` },
    // A preview would fetch whatever address a model wrote.
    body: { channel: to, text, mrkdwn: false, parse: "none", unfurl_links: false, unfurl_media: false },
  }),
  // Slack refuses with status 200 and `ok: false`.
  read({ status, body: { ok, error } }) {
    if (ok === true) return undefined;
    if (typeof error !== "string") return { error: `Slack answered with status ${status}.` };
    const isRefusal = status !== 429 && status < 500 && !PASSING.test(error);
    return { error: `Slack said ${error}. ${REMEDIES[error] ?? ""}`.trim(), isRefusal };
  },
};
