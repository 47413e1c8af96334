import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { startModelServer } from "./model-server.ts";

/**
 * A model server for one of the protocols that coding engines speak: "messages", "responses" or "chat".
 * `reply({body, headers, tools})` gives `{calls: [{name, input, namespace?}]}`, `{text}` or `{status, headers?, body?}`.
 * An `input` that is a string goes to a free-form tool. An answer may also have `usage` (`{input, output, cached?}`,
 * or null for none), `finishReason: "length"`, or `error`, which breaks the stream off.
 */
export async function startEngineModelServer(protocol, reply) {
  if (protocol === "chat") return startModelServer(reply);
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    const seen = { body, headers: request.headers, tools: toolNames(body) };
    const serial = requests.push(seen);
    const answer = request.url.split("?")[0] === `/v1/${protocol}` ? await reply(seen) : { status: 404 };
    if (answer.status) {
      response.writeHead(answer.status, { "content-type": "application/json", ...answer.headers });
      response.end(JSON.stringify(answer.body ?? { error: { message: `Status ${answer.status}` } }));
      return;
    }
    const usage = answer.usage === null ? undefined : { input: 100, output: 20, cached: 0, ...answer.usage };
    const events = EVENTS[protocol]({ calls: [], ...answer, usage }, body.model, serial);
    const sent = answer.error ? [events[0], { type: "error", error: answer.error }] : events;
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(sent.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    requests,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

function toolNames(body) {
  const names = ({ tools = [] }) => tools.flatMap((tool) => (tool.tools ? names(tool) : (tool.name ?? tool.type)));
  return [body, ...(Array.isArray(body.input) ? body.input : [])].flatMap(names);
}

const EVENTS = {
  messages({ text, calls, usage, finishReason }, model, serial) {
    const blocks = calls.map(({ name, input }, index) => [
      { type: "tool_use", id: `toolu_${serial}_${index}`, name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(input) },
    ]);
    if (text)
      blocks.unshift([
        { type: "text", text: "" },
        { type: "text_delta", text },
      ]);
    const first = usage && {
      input_tokens: usage.input - usage.cached,
      cache_read_input_tokens: usage.cached,
      output_tokens: 1,
    };
    const message = { id: `msg_${serial}`, type: "message", role: "assistant", model, content: [], usage: first };
    const stop_reason = finishReason === "length" ? "max_tokens" : calls.length > 0 ? "tool_use" : "end_turn";
    return [
      { type: "message_start", message },
      ...blocks.flatMap(([content_block, delta], index) => [
        { type: "content_block_start", index, content_block },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason }, usage: usage && { output_tokens: usage.output } },
      { type: "message_stop" },
    ];
  },

  responses({ text, calls, usage, finishReason }, model, serial) {
    const output = calls.map(({ name, namespace, input }, index) => ({
      id: `fc_${serial}_${index}`,
      call_id: `call_${serial}_${index}`,
      status: "completed",
      name,
      namespace,
      ...(typeof input === "string"
        ? { type: "custom_tool_call", input }
        : { type: "function_call", arguments: JSON.stringify(input) }),
    }));
    const content = [{ type: "output_text", text, annotations: [] }];
    if (text) output.unshift({ type: "message", id: `msg_${serial}`, role: "assistant", status: "completed", content });
    const response = { id: `resp_${serial}`, object: "response", created_at: 1, model };
    const status = finishReason === "length" ? "incomplete" : "completed";
    const counted = usage && {
      input_tokens: usage.input,
      input_tokens_details: { cached_tokens: usage.cached },
      output_tokens: usage.output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: usage.input + usage.output,
    };
    return [
      { type: "response.created", response: { ...response, status: "in_progress", output: [] } },
      ...output.flatMap((item, output_index) => [
        { type: "response.output_item.added", output_index, item },
        { type: "response.output_item.done", output_index, item },
      ]),
      { type: `response.${status}`, response: { ...response, status, output, usage: counted } },
    ];
  },
};
