import { type Heard, type Json, listOf, type Protocol } from "./protocol.ts";

const LEAST_THINKING = 1024;

/** Anthropic's Messages API. */
export const messages: Protocol = {
  route: "/messages",
  limit(body, max_tokens) {
    if (!(body.thinking?.budget_tokens >= max_tokens)) return { ...body, max_tokens };
    // A thinking budget must be less than the output limit.
    const thinking = max_tokens > LEAST_THINKING ? { ...body.thinking, budget_tokens: max_tokens - 1 } : undefined;
    return { ...body, max_tokens, thinking };
  },
  results: (body) =>
    listOf(body.messages)
      .flatMap(({ content }) => listOf(content))
      .filter(({ type }) => type === "tool_result")
      .map((part) => [part.tool_use_id, part.content]),
  hear(event, heard) {
    for (const block of listOf(event.content ?? [event.content_block])) {
      if (block.type === "text") heard.text += block.text;
      if (block.type !== "tool_use") continue;
      heard.calls.push({ id: block.id, name: block.name, input: event.content ? JSON.stringify(block.input) : "" });
    }
    const call = heard.calls.at(-1);
    if (call) call.input += event.delta?.partial_json ?? "";
    heard.text += event.delta?.text ?? "";
    // The first event's count of output is only a placeholder.
    if (event.message?.usage) hearInput(event.message.usage, heard);
    if (event.usage) {
      hearInput(event.usage, heard);
      heard.tokens.output = event.usage.output_tokens;
    }
    const reason = event.stop_reason ?? event.delta?.stop_reason;
    if (reason === "refusal") heard.finishReason = "content-filter";
    else if (reason) heard.finishReason = /max_tokens|context_window/.test(reason) ? "length" : "stop";
  },
};

function hearInput(usage: Json, { tokens }: Heard): void {
  tokens.cacheRead = usage.cache_read_input_tokens ?? tokens.cacheRead ?? 0;
  tokens.cacheWrite = usage.cache_creation_input_tokens ?? tokens.cacheWrite ?? 0;
  if (usage.input_tokens) tokens.input = usage.input_tokens + tokens.cacheRead + tokens.cacheWrite;
}
