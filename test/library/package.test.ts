import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { call } from "../support/cli.ts";
import { eventually } from "../support/eventually.ts";
import { newRepository, PACKAGE, scratch, writeFiles } from "../support/scratch.ts";
import { install, modelThat } from "./world.ts";

const PROJECT = resolve(import.meta.dirname, "../..");

test("the declarations type-check where nothing but forgeline is installed", () => {
  const dir = scratch();
  const home = join(dir, "node_modules/forgeline");
  cpSync(join(PACKAGE, "dist"), join(home, "dist"), { recursive: true, filter: (path) => !path.endsWith("chunks") });
  cpSync(join(PACKAGE, "package.json"), join(home, "package.json"));
  const compilerOptions = { strict: true, module: "nodenext", noEmit: true, types: [], skipLibCheck: false };
  writeFiles(dir, {
    "tsconfig.json": JSON.stringify({ compilerOptions }),
    "main.mts": `import { forge, logger, OpenRouterLlm, openSquad, type OutboundMessage, readLogTail, resolveLogFiles } from "forgeline";
const leader = await forge({ llm: new OpenRouterLlm({ apiKey: "key" }), maxRuntimeMs: 1000 });
leader.onMessage((receive) => receive({ sessionId: "a", content: "Hello" }));
leader.sendMessage(async ({ content, file }: OutboundMessage) => logger.info(content, file?.path));
readLogTail({ filePath: resolveLogFiles().logFilePath }).trim();
(await (await openSquad()).addTodo({ title: "Call" })).id.trim();
// @ts-expect-error
await forge({ maxRuntimeMs: "5m" });
// @ts-expect-error
new OpenRouterLlm({ key: 1 });
`,
  });
  const tsc = spawnSync(process.execPath, [join(PROJECT, "node_modules/typescript/bin/tsc")], { cwd: dir });
  expect([`${tsc.stdout}${tsc.stderr}`, tsc.status]).toEqual(["", 0]);
});

/** Telegram's Bot API: updates stay until a higher offset confirms them, and a text holds 4,096 characters. */
async function startTelegram(token, updates) {
  const sent = [];
  const server = createServer(async (request, response) => {
    const headers = { "content-type": request.headers["content-type"] };
    const fields = Object.fromEntries(await new Response(await buffer(request), { headers }).formData());
    const answer = (code, body) => response.writeHead(code).end(JSON.stringify({ ok: code === 200, ...body }));
    const [, bot, method] = request.url.split("/");
    if (bot !== `bot${token}`) return answer(401, { error_code: 401, description: "Unauthorized" });
    if (method === "getUpdates") {
      const result = updates.filter(({ update_id }) => update_id >= Number(fields.offset));
      return result.length > 0 && answer(200, { result });
    }
    if (fields.text?.length > 4096) return answer(400, { error_code: 400, description: "message is too long" });
    sent.push({ method, ...fields });
    return answer(200, { result: { message_id: sent.length } });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, sent };
}

test("the Telegram example answers listed users only, with files and long replies", async () => {
  const long = "é😀".repeat(2000);
  const model = await modelThat(({ isResult }) => (isResult ? { text: long } : call("sendFile", { path: "a.md" })));
  const example = readFileSync(join(PROJECT, "examples/telegram.mjs"), "utf8");
  const dir = newRepository({
    "forgeline.yml": `model: local:small\nproviders:\n  local: { base_url: "${model.url}" }\n`,
    "bots/forge-chat.md": "You lead.\n",
    "a.md": "Sales rose.",
    "telegram.mjs": example,
  });
  install(dir);
  const from = (id, text, chat = { id, type: "private" }) => ({ message_id: 1, date: 1, from: { id }, chat, text });
  const updates = [
    { message: from(100, "From a stranger") },
    { message: from(1001, "In a group", { id: -5, type: "group" }) },
    { edited_message: from(1001, "Edited") },
    { message: from(1001, "The report, please") },
  ].map((update, index) => ({ update_id: 500 + index, ...update }));
  const telegram = await startTelegram("123:dummy-token", updates);
  const env = { TELEGRAM_BOT_TOKEN: "123:dummy-token", TELEGRAM_USERS: "1001, 1002", TELEGRAM_API: telegram.url };
  const child = spawn(process.execPath, ["telegram.mjs"], {
    cwd: dir,
    env: { PATH: process.env.PATH, HOME: scratch(), ...env },
    stdio: "inherit",
  });
  onTestFinished(() => void child.kill("SIGKILL"));

  await eventually(() => expect(telegram.sent.map(({ text }) => text).join("")).toBe(long));
  const [{ method, document }] = telegram.sent;
  expect([method, document.name, await document.text()]).toEqual(["sendDocument", "a.md", "Sales rose."]);
  expect(new Set(telegram.sent.map(({ chat_id }) => chat_id))).toEqual(new Set(["1001"]));
  expect(model.requests.map(({ prompt }) => prompt)).toEqual(["The report, please", "The report, please"]);
  expect(example.trimEnd().split("\n").length).toBeLessThan(40);
});
