import { expect, onTestFinished, test, vi } from "vitest";
import { digest } from "../../src/core/digest.ts";
import { startEventServer } from "../doubles/model-server.ts";
import { ENDED, FINISH, look, modelAt, play, playAgainst } from "./world.ts";

/** A job of two turns, look and finish, with `eventsFor(call, id)` speaking the provider's protocol. */
async function twoTurns(spec, eventsFor) {
  const requests = [];
  const server = await startEventServer((request) => {
    const serial = requests.push(request);
    return { events: eventsFor(serial === 1 ? look("a") : FINISH, `id${serial}`) };
  });
  onTestFinished(server.close);
  const run = await play(await modelAt(server.url, spec), { temperature: 0.2 });
  expect(run).toMatchObject({ ending: ENDED, looked: ["a"] });
  return { ...requests[1], spend: run.spend };
}

const claudeEvents = ({ name, input }, id, usage, signature = "signed") => [
  { type: "message_start", message: { id, role: "assistant", usage } },
  { type: "content_block_start", index: 0, content_block: { type: "thinking", thinking: "" } },
  { type: "content_block_delta", index: 0, delta: { type: "thinking_delta", thinking: "Hm." } },
  { type: "content_block_delta", index: 0, delta: { type: "signature_delta", signature } },
  { type: "content_block_stop", index: 0 },
  { type: "content_block_start", index: 1, content_block: { type: "tool_use", id, name, input: {} } },
  { type: "content_block_delta", index: 1, delta: { type: "input_json_delta", partial_json: JSON.stringify(input) } },
  { type: "content_block_stop", index: 1 },
  { type: "message_delta", delta: { stop_reason: "tool_use" }, usage: { output_tokens: 100 } },
  { type: "message_stop" },
];

const marksIn = (body) => JSON.stringify(body).match(/"cache_control"/g)?.length ?? 0;

test("Anthropic: breakpoints are set, thinking is sent back, cached tokens are priced, and nothing is printed", async () => {
  const printed = ["log", "info", "warn", "error"].map((method) => vi.spyOn(console, method));
  const usage = { input_tokens: 1000, cache_read_input_tokens: 10_000, cache_creation_input_tokens: 2000 };
  const { path, headers, body, spend } = await twoTurns("anthropic:claude-sonnet-5-5", (call, id) =>
    claudeEvents(call, id, usage),
  );
  expect([path, headers["x-api-key"], body.max_tokens]).toEqual(["/v1/messages", "dummy-key", 32_000]);
  expect(body.messages[1].content[0]).toEqual({ type: "thinking", thinking: "Hm.", signature: "signed" });
  expect(body.messages[2].content[0]).toMatchObject({ tool_use_id: "id1", cache_control: { type: "ephemeral" } });
  expect(marksIn(body)).toBe(3);
  expect(spend).toEqual({ usd: 0.018, tokens: 26_200, unpriced: 0 });
  expect(printed.flatMap((spy) => spy.mock.calls)).toEqual([]);
});

const UNBOUND = {
  status: 400,
  body: {
    type: "error",
    error: {
      type: "invalid_request_error",
      message:
        "messages.1.content.0: Invalid `signature` in `thinking` block. The block is bound to a different conversation.",
    },
  },
};

test("Anthropic: a job goes on after a cut, though thinking is tied to all that came before it", async () => {
  const sign = (messages) =>
    digest(JSON.stringify(messages, (key, value) => (key === "cache_control" ? undefined : value)));
  let [turns, refusals] = [0, 0];
  const server = await startEventServer(({ body: { messages } }) => {
    const isBound = ({ content: [first] }, at) =>
      first.type !== "thinking" || first.signature === sign(messages.slice(0, at));
    if (!messages.every(isBound)) {
      refusals++;
      return UNBOUND;
    }
    const { name, input } = ++turns < 8 ? look(`f${turns}`) : FINISH;
    return { events: claudeEvents({ name, input }, `id${turns}`, { input_tokens: 100 }, sign(messages)) };
  });
  onTestFinished(server.close);
  const model = await modelAt(server.url, "anthropic:claude-sonnet-5-5", { contextWindow: 8000 });
  const run = await play(model, { onLook: () => "word ".repeat(700) });
  expect(run).toMatchObject({ ending: ENDED, turns: 8 });
  expect(refusals).toBeGreaterThan(0);
});

test("OpenRouter: reasoning that Claude refuses is taken out of a follow-up, wherever it is kept", async () => {
  const details = [{ type: "reasoning.text", text: "Hm.", signature: "signed", format: "anthropic-claude-v1" }];
  const providerOptions = { openrouter: { reasoning_details: details } };
  const call = { toolCallId: "c1", toolName: "look" };
  const messages = [
    { role: "user", content: "Do the task." },
    {
      role: "assistant",
      content: [
        { type: "reasoning", text: "Hm.", providerOptions },
        { type: "tool-call", ...call, input: { path: "a" }, providerOptions },
      ],
    },
    { role: "tool", content: [{ type: "tool-result", ...call, output: { type: "text", value: "Text of a" } }] },
  ];
  const reply = ({ body }) => (JSON.stringify(body).includes("signed") ? UNBOUND : { calls: [FINISH] });
  const run = await playAgainst(reply, { spec: "openrouter:anthropic/claude-sonnet-5.5", messages });
  expect(run).toMatchObject({ ending: ENDED, requests: [{}, { results: ["Text of a"] }] });
});

test("OpenAI: nothing is stored, reasoning is sent back, and optional fields stay optional", async () => {
  const { path, headers, body, spend } = await twoTurns("openai:gpt-6.1-sol", ({ name, input }, id) => {
    const reasoning = { type: "reasoning", id: `rs_${id}`, encrypted_content: "sealed" };
    const call = { type: "function_call", id: `fc_${id}`, call_id: id, name, arguments: JSON.stringify(input) };
    const usage = { input_tokens: 11_000, input_tokens_details: { cached_tokens: 10_000 }, output_tokens: 100 };
    return [
      { type: "response.created", response: { id, created_at: 1, model: "gpt-6.1-sol" } },
      ...[reasoning, call].flatMap((item, output_index) => [
        { type: "response.output_item.added", output_index, item },
        { type: "response.output_item.done", output_index, item: { ...item, status: "completed" } },
      ]),
      { type: "response.completed", response: { usage } },
    ];
  });
  expect([path, headers.authorization]).toEqual(["/v1/responses", "Bearer dummy-key"]);
  expect(body).toMatchObject({ store: false, include: ["reasoning.encrypted_content"] });
  expect(body.tools.map(({ strict }) => strict)).toEqual([false, false]);
  expect(body.input.slice(2)).toMatchObject([
    { type: "reasoning", encrypted_content: "sealed" },
    { type: "function_call", call_id: "id1" },
    { type: "function_call_output", call_id: "id1", output: "Text of a" },
  ]);
  expect(spend.usd).toBe(0.008);
});

test("Gemini: the thought signature is sent back, and thoughts count as output", async () => {
  const { path, headers, body, spend } = await twoTurns("google:gemini-3.8-flash", ({ name, input }) => {
    const parts = [{ functionCall: { name, args: input }, thoughtSignature: "signed" }];
    const usageMetadata = { promptTokenCount: 1000, candidatesTokenCount: 100, thoughtsTokenCount: 900 };
    return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }], usageMetadata }];
  });
  expect([path, headers["x-goog-api-key"]]).toEqual([
    "/v1/models/gemini-3.8-flash:streamGenerateContent?alt=sse",
    "dummy-key",
  ]);
  expect(body.contents[1].parts[0].thoughtSignature).toBe("signed");
  expect(JSON.stringify(body.tools)).not.toContain("$schema");
  expect(spend).toMatchObject({ tokens: 4000, usd: expect.toSatisfy((usd) => usd > 0) });
});

test("OpenRouter: its own cost wins, and Claude gets at most four breakpoints", async () => {
  const usage = { cost: 0.25 };
  const many = (prefix) => ({ calls: [1, 2, 3, 4, 5].map((number) => look(`${prefix}${number}`)), usage });
  const spec = "openrouter:anthropic/claude-sonnet-5.5";
  const run = await playAgainst([many("a"), many("b"), { calls: [FINISH], usage }], { spec });
  expect(run).toMatchObject({ ending: ENDED, spend: { usd: 0.75, unpriced: 0 } });
  expect(run.requests.map(({ body }) => marksIn(body))).toEqual([2, 3, 4]);
});

test("OpenRouter: an unlisted model is held to the money cap by its reported cost, upstream key included", async () => {
  const usage = { cost: 0.1, is_byok: true, cost_details: { upstream_inference_cost: 0.7 } };
  const run = await playAgainst(({ turn }) => ({ calls: [look(`f${turn}`)], usage }), { spec: "openrouter:acme/new" });
  expect(run).toMatchObject({ ending: { kind: "capped" }, spend: { usd: 2.4, unpriced: 0 } });
  expect(marksIn(run.requests[1].body)).toBe(0);
});
