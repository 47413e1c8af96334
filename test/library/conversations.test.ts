import { globSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { expect, test } from "vitest";
import { call, cliIn } from "../support/cli.ts";
import { eventually } from "../support/eventually.ts";
import { git, newRepository, scratch, writeFiles } from "../support/scratch.ts";
import { AGENTS, folderWith, KEY, library, modelThat, startLeader } from "./world.ts";

const echo = ({ said }) => ({ text: `Heard ${said}` });
const spoken = ({ body }) => body.messages.filter(({ role }) => role !== "system");

test("one conversation's messages are answered in order, while another runs beside it", async () => {
  let release = (_?: unknown) => {};
  const held = new Promise((resolve) => (release = resolve));
  const model = await modelThat(async (request) => {
    if (request.said === "one") await held;
    return echo(request);
  });
  const { receive, out, texts } = await startLeader(folderWith(), model);
  const slow = ["one", "two", "three"].map((content) => receive({ sessionId: "a", content }));
  await receive({ sessionKey: "b", content: "other", replyToId: 7, metadata: { room: 1 } });
  expect(out).toEqual([
    {
      sessionId: "b",
      sessionKey: "b",
      role: "assistant",
      content: "Heard other",
      replyToId: 7,
      metadata: { room: 1 },
      timedOut: false,
    },
  ]);
  release();
  await Promise.all(slow);
  expect(texts().slice(1)).toEqual(["Heard one", "Heard two", "Heard three"]);
  expect(spoken(model.requests.at(-1))).toHaveLength(5);
});

test("a conversation survives a restart however old, and its file holds no secret", async () => {
  const [dir, model] = [folderWith(), await modelThat(() => ({ text: "Noted." }))];
  const first = await startLeader(dir, model);
  await first.leader.send(`My key is ${KEY}`);
  await first.leader.stop();
  const second = await startLeader(dir, model, { sessionTtlMs: 0 });
  expect(await second.leader.send("Again")).toMatchObject({ sessionId: "default", response: "Noted." });
  expect(model.requests[1].prompt).toBe("My key is [redacted]");
  const folder = join(dir, ".forgeline/state/repository/.git/forgeline/conversations/library");
  const stored = globSync("*/*.json", { cwd: folder }).map((name) => readFileSync(join(folder, name), "utf8"));
  expect(stored.join()).toContain("My key is [redacted]");
});

test.for([2, 3, 4, 5, 6])("trimming to %i messages never parts a call from its result", async (most) => {
  const model = await modelThat(({ isResult }) => (isResult ? { text: "Done." } : call("get_datetime", {})));
  const { leader } = await startLeader(folderWith(), model, { maxMessagesPerSession: most });
  // The model's server refuses a call or a result that stands alone.
  for (const text of ["1", "2", "3"]) expect((await leader.send(text)).response).toBe("Done.");
  const last = spoken(model.requests.at(-2));
  expect(last.length).toBeLessThanOrEqual(most);
  expect(last.length).toBeGreaterThanOrEqual(most - 2);
  expect([last[0].role, last.at(-1).content]).toEqual(["user", "3"]);
});

test("a turn is told to wrap up, times out, and leaves the conversation usable", async () => {
  const model = await modelThat(async ({ body }) =>
    JSON.stringify(body.messages).includes("Quick") ? { text: "Back." } : sleep(400, call("get_datetime", {})),
  );
  const options = { maxRuntimeMs: 300, wrapUpThresholdMs: 0 };
  const dir = folderWith();
  const { receive, out } = await startLeader(dir, model, options);
  await receive({ sessionId: "a", content: "Slow" });
  expect(out).toMatchObject([{ timedOut: true, error: expect.stringContaining("ran out of time") }]);
  expect(JSON.stringify(model.requests)).not.toContain("Wrap up");
  const { leader } = await startLeader(dir, model, { maxRuntimeMs: 100_000, wrapUpThresholdMs: 100_000 });
  expect((await leader.send("Quick", { sessionId: "a" })).response).toBe("Back.");
  expect(model.requests.at(-1).said).toContain("Wrap up");
});

test.for([0, 3])("a failing model is tried %i more times, then reported and logged", async (retries) => {
  const model = await modelThat(() => ({ status: 503, headers: { "retry-after-ms": "1" } }));
  const rootDir = folderWith();
  const { receive, out } = await startLeader(rootDir, model, { llmChatMaxRetries: retries });
  await receive({ sessionId: "a", content: "Hello" });
  expect(model.requests).toHaveLength(retries + 1);
  expect(out).toMatchObject([{ error: expect.stringContaining("503"), timedOut: false }]);
  library.logger.error(`Mine, with ${KEY}`);
  const filePath = library.resolveLogFiles({ rootDir }).errorLogFilePath;
  expect(library.readLogTail({ filePath, lines: 2 })).toMatch(/error a: .*503.*\n.*error Mine, with \[redacted\]$/);
});

test("a bad message or a failing channel does not stop the leader", async () => {
  const rootDir = folderWith();
  const { leader, receive, out } = await startLeader(rootDir, await modelThat(echo));
  await receive({ content: "From nobody" });
  await receive({ sessionId: "a", content: " " });
  expect(out).toMatchObject([{ error: expect.stringContaining("empty") }]);
  leader.sendMessage(() => Promise.reject(new Error("The line is down")));
  await receive({ sessionId: "a", content: "Hello" });
  const log = library.readLogTail({ filePath: library.resolveLogFiles({ rootDir }).logFilePath });
  expect(log).toMatch(/needs a sessionId[\s\S]*The line is down/);
  expect((await leader.send("Still there?")).response).toBe("Heard Still there?");
});

test("wrong options and a place with no squad are refused, and nothing is written", async () => {
  const [bare, repository] = [scratch(), newRepository()];
  await expect(library.forge({ rootDir: bare })).rejects.toThrow(/no squad.*forgeline init/);
  await expect(library.openSquad({ rootDir: repository })).rejects.toThrow(/no squad.*forgeline init/);
  await expect(library.forge({ rootDir: bare, maxRuntimeMs: "5m" })).rejects.toThrow(/maxRuntimeMs must be/);
  await expect(library.forge({ rootDir: bare, llm: { chat() {} } })).rejects.toThrow(/AI SDK model/);
  expect(() => new library.OpenRouterLlm({})).toThrow(/no key/);
  expect([readdirSync(bare), readdirSync(repository)]).toEqual([[], [".git", "README.md"]]);
});

test.for(["inside", "outside"])("%s git, the leader reads and sends files, but none that is ignored", async (where) => {
  const files = { ".gitignore": "hidden.txt\n", "hidden.txt": "SHUT", ".env": "A=SHUT" };
  const dir = where === "inside" ? newRepository(AGENTS) : folderWith();
  writeFiles(dir, { ...files, "report.md": "Sales rose.\n" });
  symlinkSync(".env", join(dir, "link.md"));
  const model = await modelThat(({ said, isResult }) => (isResult ? { text: said } : call(...JSON.parse(said))));
  const { leader, receive, out } = await startLeader(dir, model);
  const use = async (tool, path) => leader.send(JSON.stringify([tool, { path }]));

  expect((await use("read_file", "report.md")).response).toBe("Sales rose.");
  for (const path of [".env", "hidden.txt", "link.md", ".forgeline/logs/forgeline.log"]) {
    expect((await use("read_file", path)).response).toContain("closed to bots");
    expect(await use("send_file", path)).toMatchObject({ files: [], response: expect.stringContaining("closed") });
  }
  await receive({ sessionId: "a", content: JSON.stringify(["send_file", { path: "report.md", caption: "Here" }]) });
  const file = { path: join(dir, "report.md"), name: "report.md", caption: "Here", mimeType: "text/markdown" };
  expect(out).toMatchObject([{ file }, { content: "Sent report.md." }]);
});

test("the leader is told of a file that comes in", async () => {
  const { receive, texts } = await startLeader(folderWith(), await modelThat(echo));
  await receive({ sessionId: "a", file: { path: "in/bill.pdf", mimeType: "application/pdf" } });
  expect(texts()[0]).toContain('{"path":"in/bill.pdf","mimeType":"application/pdf"}');
});

test("conversations stop at the day's budget, and in a paused squad", async () => {
  const model = await modelThat(() => ({ text: "Costly.", usage: { input: 10, output: 10, cost: 31 } }));
  const rootDir = folderWith();
  const { leader } = await startLeader(rootDir, model);
  const squad = await library.openSquad({ rootDir });
  await squad.pause();
  await expect(leader.send("Hello")).rejects.toThrow("paused");
  await squad.resume();
  await leader.send("Hello");
  await expect(leader.send("More", { sessionId: "other" })).rejects.toThrow("Today's budget");
  expect(model.requests).toHaveLength(1);
});

test("in a Forgeline repository an AI SDK model runs the leader, and only its work is committed", async () => {
  const rootDir = newRepository({
    "forgeline.yml": "leader: boss\n",
    "bots/boss.md": "---\nname: Boss\ntools: [todos, writeFile]\n---\nYou lead.\n",
    "bots/reader.md": "---\nname: Reader\n---\nYou read.\n",
  });
  const model = await modelThat(({ system, said, isResult }) => {
    if (system.includes("You read.")) return { text: "All is well." };
    if (said.includes("All is well.")) return { text: "It says that all is well." };
    if (isResult) return { text: "Started." };
    const todo = { name: "createTodoItem", input: { name: "Call the bank", for: "human" } };
    return { calls: [todo, { name: "spawnAgent", input: { botHandle: "reader", message: "Look", mode: "async" } }] };
  });
  const llm = createOpenAICompatible({ name: "own", baseURL: model.url })("tiny");
  const { receive, texts } = await startLeader(rootDir, model, { llm, model: undefined });
  await receive({ sessionId: "a", content: "Between us" });
  await eventually(() => expect(texts()).toEqual(["Started.", "It says that all is well."]));

  expect(model.requests[0].tools).not.toContain("writeFile");
  expect(new Set(model.requests.map(({ body }) => body.model))).toEqual(new Set(["tiny"]));
  expect(git(rootDir, "log", "-p", "--all")).not.toContain("Between us");
  expect(git(rootDir, "status", "--porcelain")).toBe("");
  const squad = await library.openSquad({ rootDir, llm });
  const [todo] = (await squad.status()).todos;
  expect(await squad.setTodo(todo.id, { status: "done" })).toMatchObject({ title: "Call the bank", status: "done" });
  const request = { bot: "reader", message: "Look again" };
  await expect(squad.spawn({ ...request, key: "" })).rejects.toThrow("not empty");
  const id = await squad.spawn({ ...request, key: "look" });
  expect((await cliIn(rootDir).ok("spawn", "reader", "Look again", "--key", "look")).job.id).toBe(id);
  expect(await squad.run()).toMatchObject([{ id, status: "completed" }]);
  expect((await squad.job(id)).result).toContain("All is well.");
});
