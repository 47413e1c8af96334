import { MockLanguageModelV4 } from "ai/test";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { wrapModel } from "../../src/agent/models/model.ts";
import { startEventServer, startModelServer } from "../doubles/model-server.ts";
import { ENDED, FINISH, look, modelAt, play, playAgainst } from "./world.ts";

const finish = { calls: [FINISH] };
const keepLooking = ({ turn }) => ({ calls: [look(`f${turn}`)] });
const lastSaid = ({ body }) => body.messages.at(-1).content;
const PRICED = { inputPrice: 10, outputPrice: 50 };

function fakeTime(...toFake) {
  vi.useFakeTimers({ toFake });
  onTestFinished(() => vi.useRealTimers());
}

describe("ending", () => {
  test("tools run in order until finish, and the spend adds up", async () => {
    const run = await playAgainst([{ text: "Looking.", calls: [look("a"), look("b")] }, finish], { facts: PRICED });
    expect(run).toMatchObject({ ending: ENDED, turns: 2, spend: { usd: 0.004, tokens: 240, unpriced: 0 } });
    expect(run.requests[1].results).toEqual(["Text of a", "Text of b"]);
    expect(run.events).toContainEqual({ kind: "text", text: "Looking." });
    expect(run.events).toContainEqual({ kind: "tool", name: "look", subject: "b" });
  });

  test("calls after finish are not run, and the history can be resumed", async () => {
    const first = await playAgainst([{ calls: [FINISH, look("late")] }]);
    expect(first.looked).toEqual([]);
    const second = await playAgainst([finish], { messages: JSON.parse(JSON.stringify(first.messages)) });
    expect(second.ending).toEqual(ENDED);
    expect(second.requests[0].results).toEqual(["Accepted.", "Not run: the job had ended."]);
  });

  test.each([
    ["prose", { text: "All done!" }, /prose.*All done!/],
    ["an empty reply", { text: "" }, /empty/],
    ["a cut-off call", { calls: [look("a"), { name: "look", input: '{"pa' }], finishReason: "length" }, /cut off/],
  ])("%s gets one nudge, then fails", async (_, reply, error) => {
    const run = await playAgainst([reply]);
    expect(run).toMatchObject({
      ending: { kind: "failed", error: expect.stringMatching(error) },
      turns: 2,
      looked: [],
    });
    expect((await playAgainst([reply, finish])).ending).toEqual(ENDED);
  });

  test("a plain reply is the result where one is accepted, unless it was cut off", async () => {
    const run = await playAgainst([{ text: "Hal", finishReason: "length" }, { text: "Hello" }], {
      acceptReply: (text) => text,
    });
    expect(run.ending).toEqual({ kind: "ended", value: "Hello" });
  });

  test("an unknown tool, bad JSON and bad input go back to the model", async () => {
    const calls = [{ name: "lookk" }, { name: "constructor" }, { name: "look", input: "{oops" }, { name: "look" }];
    const run = await playAgainst([{ calls }, finish]);
    expect(run.ending).toEqual(ENDED);
    expect(run.requests[1].results).toEqual([
      'There is no tool "lookk". Did you mean "look"?',
      expect.stringContaining("Use one of: look, finish"),
      expect.stringContaining("not valid JSON"),
      '"path" is required.',
    ]);
  });

  const onLook = (path) => (path === "gone" ? Promise.reject(new Error("gone does not exist.")) : "Fine.");

  test("three identical failing calls fail the job, with its spend estimated when none is reported", async () => {
    const run = await playAgainst([{ calls: [look("same"), look("gone")], usage: null }], { onLook, facts: PRICED });
    expect(run).toMatchObject({
      ending: { kind: "failed", error: expect.stringContaining("gone does not") },
      turns: 3,
    });
    expect(run.spend.usd).toBeGreaterThan(0.005);
  });

  test("a call may fail again and again while other work moves on", async () => {
    const reply = ({ turn }) => (turn < 5 ? { calls: [look(`f${turn}`), look("gone")] } : finish);
    expect((await playAgainst(reply, { onLook })).ending).toEqual(ENDED);
  });

  test("a fault in a hook is an ending, not an exception", async () => {
    const run = await playAgainst([finish], { beforeTurn: () => Promise.reject(new Error("No disk.")) });
    expect(run.ending).toEqual({ kind: "failed", error: "No disk." });
  });
});

describe("limits", () => {
  test("the turn limit caps the job, after one warning", async () => {
    const run = await playAgainst(keepLooking, { limits: { turns: 6 } });
    expect(run).toMatchObject({ ending: { kind: "capped", error: expect.stringContaining("6 turns") }, turns: 6 });
    expect(run.requests.map((request) => /Wrap up/.test(lastSaid(request)))).toEqual([
      false,
      false,
      false,
      true,
      false,
      false,
    ]);
  });

  test("the warning comes a minute before the soft deadline, and no turn starts after it", async () => {
    fakeTime("Date");
    const onLook = () => String(vi.setSystemTime(Date.now() + 50_000) && "Slow.");
    const run = await playAgainst(keepLooking, { limits: { timeoutMs: 120_000 }, onLook });
    expect(run.ending).toEqual({ kind: "capped", error: expect.stringContaining("time limit of 2m") });
    expect(run.requests.map(lastSaid)).toEqual(["Do the task.", "Slow.", expect.stringMatching(/20 seconds.*Wrap up/)]);
  });

  test("the hard deadline cuts off a call that hangs, and charges for it", async () => {
    fakeTime("Date", "setTimeout");
    const doStream = () => new Promise(() => vi.advanceTimersByTime(660_000));
    const run = await play(wrapModel(new MockLanguageModelV4({ doStream })));
    expect(run.ending).toEqual({ kind: "capped", error: expect.stringContaining("time limit") });
    expect(run.spend.unpriced).toBeGreaterThan(0);
  });

  test("an abort during a tool that hangs interrupts, and leaves every call answered", async () => {
    const abort = new AbortController();
    const onLook = () => new Promise(() => abort.abort());
    const run = await playAgainst([{ calls: [look("a"), look("b")] }], { signal: abort.signal, onLook });
    expect(run).toMatchObject({ ending: { kind: "interrupted" }, looked: ["a"] });
    expect(run.messages.at(-1).content).toHaveLength(2);
  });

  test("a model that writes all it is allowed to stays within the money cap", async () => {
    const reply = (request) => ({
      ...keepLooking(request),
      usage: { output: Math.min(3000, request.body.max_tokens) },
    });
    const run = await playAgainst(reply, { facts: PRICED, limits: { usdPerJob: 1 } });
    expect(run.ending).toEqual({ kind: "capped", error: expect.stringContaining("usd_per_job") });
    expect(run.spend.usd).toBeGreaterThan(0.9);
    expect(run.spend.usd).toBeLessThanOrEqual(1);
    expect(run.requests.map(lastSaid)).toContainEqual(expect.stringContaining("budget is nearly spent"));
  });

  test("a model with no known price is capped by tokens", async () => {
    const reply = (request) => ({ ...keepLooking(request), usage: { input: 500, output: 500 } });
    const run = await playAgainst(reply, { limits: { tokensPerJob: 5000 } });
    expect(run).toMatchObject({ ending: { kind: "capped" }, spend: { usd: 0, unpriced: 4000 } });
  });
});

describe("provider errors", () => {
  const now = { "retry-after": "0" };
  const refusal = (status, error) => ({ status, body: { error: { message: "No.", ...error } } });

  test("a wait is honoured, a broken stream is retried, and tools run once", async () => {
    const run = await playAgainst([
      { status: 429, headers: { "retry-after": "0.05" } },
      { status: 529, headers: now },
      { calls: [look("a")] },
      { calls: [look("b")], error: { message: "Overloaded", type: "overloaded_error" } },
      { calls: [look("b")] },
      finish,
    ]);
    expect(run).toMatchObject({ ending: ENDED, turns: 3, looked: ["a", "b"] });
    expect(run.events.filter(({ kind }) => kind === "retry").map(({ waitMs }) => waitMs)).toEqual([50, 0, 2000]);
    expect(run.spend.tokens).toBeGreaterThan(360);
  });

  test("an error that lasts fails after two retries, at no cost", async () => {
    const run = await playAgainst([{ status: 503, headers: now }]);
    expect(run).toMatchObject({ ending: { kind: "failed" }, spend: { tokens: 0 }, requests: { length: 3 } });
  });

  test("a server that is down is retried", async () => {
    const server = await startModelServer(() => finish);
    await server.close();
    const abort = new AbortController();
    const onEvent = vi.fn(() => abort.abort());
    await play(await modelAt(server.url), { signal: abort.signal, onEvent });
    expect(onEvent).toHaveBeenCalledWith(expect.objectContaining({ kind: "retry" }));
  });

  const gemini = (details) =>
    refusal(429, { code: 429, status: "RESOURCE_EXHAUSTED", message: "You exceeded your current quota", details });

  test.each([
    ["deferred", "local:m", { status: 429, headers: { "retry-after": "3600" } }],
    ["deferred", "google:m", gemini([{ violations: [{ quotaId: "RequestsPerMinute" }] }, { retryDelay: "90s" }])],
    ["halted", "google:m", gemini([{ violations: [{ quotaId: "RequestsPerDayPerProject" }] }])],
    ["halted", "google:m", refusal(400, { code: 400, status: "INVALID_ARGUMENT", message: "API key not valid." })],
    ["halted", "anthropic:m", refusal(401, { type: "authentication_error" })],
    ["halted", "anthropic:m", refusal(400, { message: "Your credit balance is too low to access the Anthropic API." })],
    ["halted", "openai:m", refusal(429, { code: "insufficient_quota" })],
    ["halted", "openrouter:m", refusal(402, { code: 402 })],
    ["halted", "local:m", refusal(403)],
    ["failed", "openrouter:m", refusal(403, { code: 403, message: "Your input was flagged" })],
    ["failed", "local:m", refusal(404)],
    ["failed", "local:m", refusal(400)],
  ])("%s, with no retry: %s, case %#", async (kind, spec, answer) => {
    const respond = vi.fn(() => answer);
    const server = await startEventServer(respond);
    onTestFinished(server.close);
    expect((await play(await modelAt(server.url, spec))).ending.kind).toBe(kind);
    expect(respond).toHaveBeenCalledOnce();
  });

  test("a refused key is named by its variable, and not quoted", async () => {
    const redact = async (text) => text.replaceAll("dummy-key", "***");
    const { ending } = await playAgainst([refusal(401, { message: "Bad key dummy-key" })], { redact });
    expect(ending.error).toMatch(/check TEST_KEY.*Bad key \*\*\*$/);
  });

  test("a server with a lower output limit is asked for less", async () => {
    const tooMuch = refusal(400, { message: "Invalid max_tokens value, the valid range is [1, 8192]" });
    expect((await playAgainst(({ body }) => (body.max_tokens > 8192 ? tooMuch : finish))).ending).toEqual(ENDED);
  });
});

describe("context", () => {
  test("each text is redacted once, and long output is capped", async () => {
    const run = await playAgainst([{ calls: [look("a")] }, { calls: [look("b")] }, finish], {
      redact: async (text) => text.replaceAll("hunter2", "<hunter2>"),
      system: "System hunter2",
      messages: [{ role: "user", content: [{ type: "text", text: "Task hunter2" }] }],
      onLook: (path) => (path === "a" ? "hunter2" : "x".repeat(1e6)),
    });
    const { system, prompt, results } = run.requests[2];
    expect([system, prompt, results[0]]).toEqual(["System <hunter2>", "Task <hunter2>", "<hunter2>"]);
    expect(results[1]).toMatch(/^x{25000}\n\[\.\.\. 950000 characters cut \.\.\.\]\nx{25000}$/);
  });

  test("a long job fits a small window, and most requests extend the one before", async () => {
    let turn = 0;
    const reply = () => (++turn < 30 ? { calls: [look(`a${turn}`), look(`b${turn}`)] } : finish);
    const onLook = (path) => "log ".repeat(path === "a20" ? 250_000 : 100);
    const run = await playAgainst(reply, { facts: { contextWindow: 8000 }, onLook });
    expect(run.ending).toEqual(ENDED);
    const sent = run.requests.map(({ body }) => JSON.stringify(body.messages).slice(0, -1));
    expect(Math.max(...sent.map(({ length }) => length))).toBeLessThan(18_000);
    expect(sent.filter((text, index) => index > 0 && !text.startsWith(sent[index - 1])).length).toBeLessThan(6);
    expect(sent.at(-1)).toMatch(/You are a worker.*Do the task.*turns were cut/);
    expect(run.messages).toHaveLength(61);
  });

  test("a window that proves smaller than listed is trimmed to", async () => {
    let turn = 0;
    const tooLong = { status: 400, body: { error: { message: "Too long", code: "context_length_exceeded" } } };
    const reply = ({ body }) => {
      if (JSON.stringify(body).length > 12_000) return tooLong;
      return ++turn < 12 ? { calls: [look(`a${turn}`)] } : finish;
    };
    expect((await playAgainst(reply, { onLook: () => "log ".repeat(400) })).ending).toEqual(ENDED);
  });

  test("instructions that alone exceed the window fail before any call", async () => {
    const run = await playAgainst([finish], { facts: { contextWindow: 8000 }, system: "rule ".repeat(9000) });
    expect(run).toMatchObject({ ending: { kind: "failed", error: expect.stringContaining("alone") }, requests: [] });
  });
});
