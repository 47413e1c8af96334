import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** A server on loopback. `respond` gives `{status, headers?, body?}`, or `{events}` to stream. */
export async function startEventServer(respond) {
  const server = createServer(async (request, response) => {
    let answer = { status: 400, body: undefined, headers: undefined, events: undefined };
    try {
      answer = await respond({ path: request.url, headers: request.headers, body: await json(request) });
    } catch (error) {
      answer.body = { error: { message: `The model double failed: ${error.stack}` } };
    }
    const { status, headers, events, body = { error: { message: `Status ${status}` } } } = answer;
    if (!events) {
      response.writeHead(status, { "content-type": "application/json", ...headers });
      response.end(typeof body === "string" ? body : JSON.stringify(body));
      return;
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(
      events.map((event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`).join(""),
    );
  });
  // A test that blocks the process would otherwise wake to a connection that is just being closed.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

/**
 * OpenAI's chat completions, streamed. `reply({system, prompt, turn, tools, results, body, headers})` gives
 * `{calls: [{name, input}]}`, `{text}` or `{status, headers?, body?}`. An `input` that is a string is sent as it is.
 * A streamed answer may also have:
 * - `usage`: `{input, output, cached?, cost?}`, or OpenAI's own keys, or null to report none
 * - `finishReason`, such as "length"
 * - `error`, which breaks the stream off after the content
 */
export async function startModelServer(reply) {
  const requests = [];
  const server = await startEventServer(async ({ path, headers, body }) => {
    if (path !== "/v1/chat/completions") return { status: 404 };
    const texts = (...roles) => body.messages.filter(({ role }) => roles.includes(role)).map(textOf);
    const request = {
      system: texts("system", "developer").join("\n"),
      prompt: texts("user")[0] ?? "",
      turn: texts("assistant").length,
      tools: (body.tools ?? []).map((tool) => tool.function.name),
      results: texts("tool"),
      body,
      headers,
    };
    const serial = requests.push(request);
    const message = pairingProblem(body.messages);
    if (message) return { status: 400, body: { error: { type: "invalid_request_error", message } } };
    const answer = await reply(request);
    return answer.status ? answer : { events: chunks(answer, body.model, serial) };
  });
  return { ...server, requests };
}

function textOf({ content }) {
  return Array.isArray(content) ? content.map((part) => part.text).join("\n") : (content ?? "");
}

function pairingProblem(messages) {
  const unanswered = "An assistant message with 'tool_calls' must be followed by a tool message for each call.";
  let open = new Set();
  for (const message of messages) {
    if (message.role === "tool") {
      if (!open.delete(message.tool_call_id)) return "A tool message must answer a preceding 'tool_calls'.";
    } else if (open.size > 0) return unanswered;
    else open = new Set(message.tool_calls?.map((call) => call.id));
  }
  return open.size > 0 ? unanswered : undefined;
}

function chunks({ text, calls = [], usage = {}, finishReason, error }, model, serial) {
  const envelope = { id: `chatcmpl-${serial}`, object: "chat.completion.chunk", created: 1, model };
  const chunk = (delta, finish_reason = null) => ({ ...envelope, choices: [{ index: 0, delta, finish_reason }] });
  const content = [
    chunk({ role: "assistant", content: text ?? "" }),
    ...calls.flatMap(({ name, input = {} }, index) => [
      chunk({
        tool_calls: [{ index, id: `call_${serial}_${index}`, type: "function", function: { name, arguments: "" } }],
      }),
      chunk({
        tool_calls: [{ index, function: { arguments: typeof input === "string" ? input : JSON.stringify(input) } }],
      }),
    ]),
  ];
  if (error) return [...content, { error }];
  return [
    ...content,
    chunk({}, finishReason ?? (calls.length > 0 ? "tool_calls" : "stop")),
    ...(usage ? [{ ...envelope, choices: [], usage: wireUsage(usage) }] : []),
    "[DONE]",
  ];
}

function wireUsage({ input = 100, output = 20, cached = 0, ...rest }) {
  const usage = {
    prompt_tokens: input,
    completion_tokens: output,
    prompt_tokens_details: { cached_tokens: cached },
    ...rest,
  };
  return { total_tokens: usage.prompt_tokens + usage.completion_tokens, ...usage };
}
