import { type Heard, type Json, listOf, type Protocol } from "./protocol.ts";

/** OpenAI's Responses API. */
export const responses: Protocol = {
  route: "/responses",
  limit: (body, max_output_tokens) => ({ ...body, max_output_tokens }),
  results: (body) =>
    listOf(body.input)
      .filter((item) => item.call_id && item.output !== undefined)
      .map((item) => [item.call_id, item.output]),
  hear(event, heard) {
    const items = event.type === "response.output_item.done" ? [event.item] : event.output;
    for (const item of listOf(items)) hearItem(item, heard);
    const { usage, status, incomplete_details } = event.response ?? (event.output ? event : {});
    if (usage) {
      const cacheRead = usage.input_tokens_details?.cached_tokens;
      const cacheWrite = usage.input_tokens_details?.cache_write_tokens;
      heard.tokens = { input: usage.input_tokens, output: usage.output_tokens, cacheRead, cacheWrite };
    }
    if (event.type === "response.completed" || status === "completed") heard.finishReason = "stop";
    if (status === "incomplete") {
      heard.finishReason = incomplete_details?.reason === "content_filter" ? "content-filter" : "length";
    }
  },
};

function hearItem(item: Json, heard: Heard): void {
  if (item.type === "message") for (const part of listOf(item.content)) heard.text += part.text ?? "";
  if (item.type === "function_call" || item.type === "custom_tool_call") {
    const name = item.namespace?.startsWith("mcp__") ? `${item.namespace}__${item.name}` : item.name;
    heard.calls.push({ id: item.call_id, name, input: item.arguments ?? item.input ?? "" });
  }
}
