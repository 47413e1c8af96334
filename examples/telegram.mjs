// The squad of the current folder behind a Telegram bot, for the listed user ids only:
//   TELEGRAM_BOT_TOKEN=... TELEGRAM_USERS=1001,1002 node telegram.mjs
import { openAsBlob } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { forge } from "forgeline";

const { TELEGRAM_BOT_TOKEN: token, TELEGRAM_USERS, TELEGRAM_API = "https://api.telegram.org" } = process.env;
const users = TELEGRAM_USERS?.match(/\d+/g);
if (!token || !users) throw new Error("Set TELEGRAM_BOT_TOKEN, and TELEGRAM_USERS to the ids that may talk to it.");

async function telegram(method, fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  const reply = await (await fetch(`${TELEGRAM_API}/bot${token}/${method}`, { method: "POST", body })).json();
  if (!reply.ok) throw new Error(`Telegram refused ${method}: ${reply.description}`);
  return reply.result;
}

const leader = await forge();
leader.sendMessage(async ({ sessionId: chat_id, content, file }) => {
  // A message holds 4,096 characters, and an emoji counts as two.
  for (const text of content.match(/.{1,2048}/gsu) ?? []) await telegram("sendMessage", { chat_id, text });
  if (file) await telegram("sendDocument", { chat_id, document: new File([await openAsBlob(file.path)], file.name) });
});
leader.onMessage(async (receive) => {
  for (let offset = 0; ;) {
    const updates = await telegram("getUpdates", { offset, timeout: 30 }).catch(({ message }) =>
      console.error(message),
    );
    for (const { update_id, message } of updates ?? (await sleep(5000, []))) {
      offset = update_id + 1;
      // In a group, people who are not listed would read the answers.
      const isAllowed = message?.chat.type === "private" && users.includes(String(message.from?.id));
      if (isAllowed && message.text) receive({ sessionId: message.chat.id, content: message.text });
    }
  }
});
await leader.start();
