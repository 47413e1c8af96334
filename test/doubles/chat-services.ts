import { onTestFinished } from "vitest";
import { startEventServer } from "./model-server.ts";

export const SLACK_TOKEN = "dummy-slack-token-81c4";
export const TELEGRAM_TOKEN = "123456:dummy-telegram-token-5e0a";

/** `posts` holds what it took, and `tries` counts all requests. Answers in `next` come first, with null for its own. */
async function start(answer) {
  const double = { url: "", posts: [], tries: 0, next: [], texts: () => double.posts.map(({ text }) => text) };
  const server = await startEventServer((request) => {
    double.tries += 1;
    return double.next.shift() ?? answer(request, double.posts);
  });
  onTestFinished(server.close);
  return Object.assign(double, { url: server.url });
}

export const slackLimit = (seconds: number) => ({
  status: 429,
  headers: { "retry-after": `${seconds}` },
  body: { ok: false, error: "ratelimited" },
});

/** Slack's chat.postMessage, for an app that is in `channels`. */
export function startSlack(channels = ["C1", "C2"]) {
  const refuse = (error: string) => ({ status: 200, body: { ok: false, error } });
  return start(({ path, headers, body }, posts) => {
    if (path !== "/v1/chat.postMessage") return refuse("unknown_method");
    if (!headers.authorization) return refuse("not_authed");
    if (headers.authorization !== `Bearer ${SLACK_TOKEN}`) return refuse("invalid_auth");
    if (!headers["content-type"].startsWith("application/json")) return refuse("invalid_post_type");
    if (!channels.includes(body.channel)) return refuse("channel_not_found");
    if (!body.text) return refuse("no_text");
    const ts = `1799100000.${String(posts.push(body)).padStart(6, "0")}`;
    return {
      status: 200,
      body: { ok: true, channel: body.channel, ts, message: { type: "message", text: body.text } },
    };
  });
}

export const telegramError = (status: number, description: string, parameters?: object) => ({
  status,
  body: { ok: false, error_code: status, description, parameters },
});

/** The Bot API's sendMessage, for a bot that is in `chats`. */
export function startTelegram(chats = ["-100"]) {
  return start(({ path, body }, posts) => {
    const [, token, method] = /^\/v1\/bot([^/]+)\/(\w+)$/.exec(path) ?? [];
    if (method !== "sendMessage") return telegramError(404, "Not Found");
    if (token !== TELEGRAM_TOKEN) return telegramError(401, "Unauthorized");
    if (!chats.includes(`${body.chat_id}`)) return telegramError(400, "Bad Request: chat not found");
    if (!body.text?.trim()) return telegramError(400, "Bad Request: message text is empty");
    if (!body.text.isWellFormed()) return telegramError(400, "Bad Request: text must be encoded in UTF-8");
    if (body.text.length > 4096) return telegramError(400, "Bad Request: message is too long");
    const result = { message_id: posts.push(body), date: 1799100000, chat: { id: +body.chat_id }, text: body.text };
    return { status: 200, body: { ok: true, result } };
  });
}
