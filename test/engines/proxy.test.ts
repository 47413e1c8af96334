import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { ENGINES } from "../../src/agent/engines/engines.ts";
import { engineFolder } from "../../src/agent/engines/install-engine.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { playEngine, REAL_KEY, SECRET } from "./world.ts";

const PROTOCOLS = [
  { engine: "copilot", spec: "anthropic:model", protocol: "messages", route: "/messages" },
  { engine: "copilot", spec: "openai:model", protocol: "responses", route: "/responses" },
  { engine: "copilot", spec: "local:model", protocol: "chat", route: "/chat/completions" },
];
const [MESSAGES, RESPONSES, CHAT] = PROTOCOLS;
const HELLO = { text: "Hello." };

/** Runs `program` in an engine's place. Its `ask` sends the proxy a request, and `statuses` has the answers. */
async function play(rig, program, replies = [HELLO], options = {}) {
  const toolsDir = scratch();
  const { package: name, launcher } = ENGINES.copilot;
  writeFiles(join(engineFolder("copilot", toolsDir), "node_modules", name), {
    [launcher]: `
      const fs = require("node:fs");
      const { COPILOT_PROVIDER_BASE_URL: base, COPILOT_PROVIDER_API_KEY: jobKey } = process.env;
      fs.writeFileSync("statuses", "");
      async function ask(extra, { path = "/v1${rig.route}", key = jobKey, headers } = {}) {
        const body = JSON.stringify({ model: "model", stream: true, messages: [], ...extra });
        const reply = await fetch(new URL(path, base), { method: "POST", body, headers: { authorization: "Bearer " + key, ...headers } });
        console.log(await reply.text());
        fs.appendFileSync("statuses", reply.status + " ");
      }
      (async () => { ${program} })();`,
  });
  const job = await playEngine(rig, replies, { toolsDir, sandbox: { kind: "none" }, ...options });
  const statuses = () => readFileSync(join(job.dir, "statuses"), "utf8").match(/\d+/g).map(Number);
  return { ...job, statuses };
}

describe.for(PROTOCOLS)("the proxy for $protocol", (rig) => {
  it("charges the usage that is reported, cached input included, and estimates a reply that reports no usage", async () => {
    const replies = [
      { ...HELLO, usage: { input: 1000, cached: 900, output: 50 } },
      { text: "x".repeat(300), usage: null },
    ];
    const calls = [];
    const onCall = (call) => calls.push(call);
    const job = await play(rig, 'await ask(); await ask({ pad: "y".repeat(3000) });', replies, { onCall });
    expect(calls).toMatchObject([{ kind: "model", spend: { tokens: 1050 }, error: undefined }, { kind: "model" }]);
    expect(job.events[0]).toEqual({ kind: "turn", turn: 1, spend: { usd: 0.0015, tokens: 1050, unpriced: 0 } });
    expect(job.spend.tokens - 1050).toBeGreaterThan(1100);
    expect(job.spend.tokens - 1050).toBeLessThan(1200);
  });

  it("lowers the output limit to what is left, and lets no two requests spend the same money", async () => {
    const replies = [{ ...HELLO, usage: { input: 100, output: 9900 } }];
    const job = await play(rig, "await Promise.all([ask(), ask(), ask()]);", replies, { limits: { usdPerJob: 0.1 } });
    expect(job.ending).toEqual({ kind: "capped", error: expect.stringContaining("limits.usd_per_job") });
    expect(job.requests.map(({ body }) => body.max_tokens ?? body.max_output_tokens)).toEqual([9998]);
    expect(job.spend.usd).toBe(0.0991);
  });

  it("halts when the stream says that the account is empty", async () => {
    const job = await play(rig, "await ask();", [{ error: { code: "insufficient_quota", message: "No credit." } }]);
    expect(job.ending).toEqual({ kind: "halted", error: expect.stringContaining("out of credit") });
  });

  it("fails a job whose reply was cut off, even where a plain reply is accepted", async () => {
    const job = await play(rig, "await ask();", [{ ...HELLO, finishReason: "length" }], { acceptReply: String });
    expect(job.ending).toEqual({ kind: "failed", error: expect.stringContaining("cut off") });
  });
});

describe("the proxy", () => {
  it("answers only the job's key, and forwards only the one route", async () => {
    const program = `
      await ask({}, { key: "other" });
      await ask({}, { key: "other", path: "/mcp" });
      for (const path of ["/v1/files", "/v1/messages/batches", "/v1/responses"]) await ask({}, { path });`;
    const job = await play(MESSAGES, program);
    expect(job.statuses()).toEqual([401, 401, 404, 404, 404]);
    expect(job.requests).toEqual([]);
  });

  it("refuses another model, a dearer tier, and whatever has the provider reach the network", async () => {
    const url = "http://127.0.0.1/picture.png";
    const bodies = [
      { model: "dearer" },
      { service_tier: "priority" },
      { mcp_servers: [{ url }] },
      { tools: [{ type: "web_search_20250305" }] },
      { input: [{ type: "additional_tools", tools: [{ type: "namespace", tools: [{ type: "web_search" }] }] }] },
      { input: [{ content: [{ type: "input_image", image_url: url }] }] },
      { messages: [{ content: [{ type: "tool_result", content: [{ type: "image", source: { url } }] }] }] },
    ];
    const job = await play(RESPONSES, `for (const body of ${JSON.stringify(bodies)}) await ask(body);`);
    expect(job.statuses()).toEqual(bodies.map(() => 400));
    expect(job.requests).toEqual([]);
    expect(job.ending).toEqual({ kind: "failed", error: expect.stringContaining("Forgeline refused a request") });
  });

  it("refuses a region, which has a price of its own, and forwards the global one", async () => {
    const job = await play(MESSAGES, 'await ask({ inference_geo: "us" }); await ask({ inference_geo: "global" });');
    expect(job.statuses()).toEqual([400, 200]);
    expect(job.requests.map(({ body }) => body.inference_geo)).toEqual(["global"]);
  });

  it("redacts a request but for signed reasoning, and swaps the key and drops account headers", async () => {
    const content = (text) => [
      { type: "thinking", thinking: SECRET },
      { type: "tool_use", input: { url: "http://127.0.0.1/page" } },
      { type: "text", text },
    ];
    const body = JSON.stringify({ messages: [{ content: content(SECRET) }] });
    const headers = JSON.stringify({ "anthropic-beta": "feature", "openai-project": "other" });
    const { requests } = await play(MESSAGES, `await ask(${body}, { headers: ${headers} });`);
    expect(requests[0].body.messages).toEqual([{ content: content("[redacted]") }]);
    expect(requests[0].headers).toMatchObject({ "x-api-key": REAL_KEY, "anthropic-beta": "feature" });
    expect(JSON.stringify(requests[0].headers)).not.toMatch(/forgeline-job|openai-project/);
  });

  it("caps a model of no known price by tokens", async () => {
    const options = { facts: {}, limits: { tokensPerJob: 1000 } };
    const job = await play(CHAT, "for (;;) await ask();", [{ ...HELLO, usage: { input: 300, output: 20 } }], options);
    expect(job.ending).toEqual({ kind: "capped", error: expect.stringContaining("limits.tokens_per_job") });
    expect(job.spend).toEqual({ usd: 0, tokens: 640, unpriced: 640 });
  });

  it("awaits beforeTurn, and starts no turn after the deadline", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => vi.useRealTimers());
    const beforeTurn = async () => void vi.setSystemTime(Date.now() + 25_000);
    const job = await play(CHAT, "for (;;) await ask();", [HELLO], { beforeTurn, limits: { timeoutMs: 40_000 } });
    expect(job).toMatchObject({ ending: { kind: "capped", error: expect.stringContaining("40s") }, turns: 1 });
  });

  it("charges a request that an abort walks away from", async () => {
    const stopper = new AbortController();
    const hang = () => new Promise(() => stopper.abort());
    const job = await play(CHAT, 'await ask({ pad: "y".repeat(3000) });', [hang], { signal: stopper.signal });
    expect(job.ending).toEqual({ kind: "interrupted" });
    expect(job.spend.tokens).toBeGreaterThan(1000);
  });

  it("retries a short wait, and defers the job for a long one", async () => {
    const busy = (seconds) => ({ status: 429, headers: { "retry-after": seconds } });
    const job = await play(CHAT, "await ask(); await ask();", [busy("0"), HELLO, busy("600")]);
    expect(job).toMatchObject({ ending: { kind: "deferred", waitMs: 600_000 }, turns: 1 });
    expect(job.events.map(({ kind }) => kind)).toEqual(["retry", "turn", "text"]);
  });

  it("asks for less when the model cannot write so much", async () => {
    const tooMuch = { status: 400, body: { error: { message: "max_tokens is too large" } } };
    const job = await play(CHAT, "await ask();", [tooMuch, HELLO]);
    expect(job.requests.map(({ body }) => body.max_tokens)).toEqual([32_000, 16_000]);
  });

  it("hands another refusal to the engine without the key, and fails with it", async () => {
    const refusal = { status: 400, body: { error: { message: `Odd request from ${REAL_KEY}` } } };
    const program = 'console.log = (text) => fs.writeFileSync("said", text); await ask();';
    const job = await play(CHAT, program, [refusal]);
    expect(readFileSync(join(job.dir, "said"), "utf8")).toContain("Odd request from [redacted]");
    expect(job.ending).toEqual({ kind: "failed", error: "local:model answered 400: Odd request from [redacted]" });
  });
});

describe("an engine that exits without calling finish", () => {
  it("fails with its prose", async () => {
    const job = await play(CHAT, "await ask();");
    expect(job.ending).toEqual({ kind: "failed", error: expect.stringMatching(/did not call finish: Hello\.$/) });
  });

  it("fails with the end of its output, redacted", async () => {
    const program = `await ask(); console.error("Crashed on ${SECRET}"); process.exit(3);`;
    const job = await play(CHAT, program, [HELLO], { acceptReply: String });
    expect(job.ending).toEqual({ kind: "failed", error: expect.stringMatching(/code 3.*Crashed on \[redacted]/s) });
  });
});
