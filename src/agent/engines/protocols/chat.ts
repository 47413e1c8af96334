import { listOf, type Protocol } from "./protocol.ts";

/** OpenAI's Chat Completions API, which most other servers speak. */
export const chat: Protocol = {
  route: "/chat/completions",
  limit: (body, outputTokens) => ({
    ...body,
    max_tokens: undefined,
    ["max_completion_tokens" in body ? "max_completion_tokens" : "max_tokens"]: outputTokens,
    ...(body.stream && { stream_options: { include_usage: true } }),
  }),
  results: (body) =>
    listOf(body.messages)
      .filter(({ role }) => role === "tool")
      .map((message) => [message.tool_call_id, message.content]),
  hear({ choices, usage }, heard) {
    const [{ delta, message = delta, finish_reason: reason } = {}] = listOf(choices);
    heard.text += message?.content ?? "";
    for (const { id, index, function: called } of listOf(message?.tool_calls)) {
      if (id && !heard.calls.some((call) => call.id === id)) heard.calls.push({ id, name: called?.name, input: "" });
      const call = heard.calls.find((call) => call.id === id) ?? heard.calls[index] ?? heard.calls.at(-1);
      if (call) call.input += called?.arguments ?? "";
    }
    if (usage) {
      const { cached_tokens: cacheRead, cache_write_tokens: cacheWrite } = usage.prompt_tokens_details ?? {};
      heard.tokens = { input: usage.prompt_tokens, output: usage.completion_tokens, cacheRead, cacheWrite };
      // With the user's own upstream key, OpenRouter's `cost` is only its fee.
      const upstream = usage.is_byok ? (usage.cost_details?.upstream_inference_cost ?? 0) : 0;
      if (typeof usage.cost === "number") heard.cost = usage.cost + upstream;
    }
    if (reason === "content_filter") heard.finishReason = "content-filter";
    else if (reason && reason !== "error") heard.finishReason = reason === "length" ? "length" : "stop";
  },
};
