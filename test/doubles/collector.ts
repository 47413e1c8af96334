import { ok } from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";

/** The field numbers of opentelemetry-proto's ExportTraceServiceRequest. A `*` marks a repeated field. */
const MESSAGES = {
  Request: { 1: "resourceSpans *ResourceSpans" },
  ResourceSpans: { 1: "resource Resource", 2: "scopeSpans *ScopeSpans" },
  Resource: { 1: "attributes *KeyValue" },
  ScopeSpans: { 2: "spans *Span" },
  Span: {
    1: "traceId hex",
    2: "spanId hex",
    4: "parentSpanId hex",
    5: "name text",
    6: "kind number",
    7: "startTimeUnixNano fixed",
    8: "endTimeUnixNano fixed",
    9: "attributes *KeyValue",
    15: "status Status",
  },
  Status: { 2: "message text", 3: "code number" },
  KeyValue: { 1: "key text", 2: "value AnyValue" },
  AnyValue: { 1: "stringValue text", 3: "intValue number", 4: "doubleValue double" },
};
const SCALARS = {
  hex: (bytes) => bytes.toString("hex"),
  text: (bytes) => bytes.toString(),
  number: (value) => value,
  fixed: (bytes) => `${bytes.readBigUInt64LE()}`,
  double: (bytes) => bytes.readDoubleLE(),
};

/** Protobuf's wire format, into the shape that OTLP's JSON has. */
function decode(bytes: Buffer, type: string) {
  const message = {};
  let at = 0;
  const varint = () => {
    const byte = bytes.readUInt8(at++);
    return byte < 128 ? byte : byte - 128 + 128 * varint();
  };
  const take = (length) => {
    at += length;
    return bytes.subarray(at - length, at);
  };
  while (at < bytes.length) {
    const tag = varint();
    const raw = { 0: varint, 1: () => take(8), 2: () => take(varint()), 5: () => take(4) }[tag & 7]();
    const [, name, many, kind] = /(\w+) (\*?)(\w+)/.exec(MESSAGES[type][tag >> 3] ?? "") ?? [];
    if (!name) continue;
    const value = SCALARS[kind] ? SCALARS[kind](raw) : decode(raw, kind);
    message[name] = many ? [...(message[name] ?? []), value] : value;
  }
  return message;
}

const plain = (attributes = []) =>
  Object.fromEntries(
    attributes.map(({ key, value }) => [key, value.stringValue ?? Number(value.intValue ?? value.doubleValue)]),
  );

function spanOf(span, resource) {
  const { name, traceId, spanId, parentSpanId, status } = span;
  ok(/^(?!0+$)[\da-f]{32}$/.test(traceId) && /^(?!0+$)[\da-f]{16}$/.test(spanId), "a bad id");
  const [start, end] = [span.startTimeUnixNano, span.endTimeUnixNano].map((nano) => Number(BigInt(nano) / 1000000n));
  ok(start > 0 && start <= end, "bad times");
  const error = status?.code === 2 ? status.message : undefined;
  const place = { trace: traceId, id: spanId, parent: parentSpanId || undefined };
  return { name, ...place, start, end, error, attributes: plain(span.attributes), resource };
}

/** OTLP over HTTP, in protobuf or JSON. Set `refusal` to a status to have it take nothing. */
export async function startCollector(onFinished) {
  const collector = { url: "", spans: [], requests: [], refusal: undefined, tree };
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const sent = await buffer(request);
    const body = headers["content-encoding"] === "gzip" ? gunzipSync(sent) : sent;
    collector.requests.push({ headers, body });
    const type = headers["content-type"];
    const isJson = type === "application/json";
    if (collector.refusal) return response.writeHead(collector.refusal).end();
    if (method !== "POST" || url !== "/v1/traces") return response.writeHead(404).end();
    if (!isJson && type !== "application/x-protobuf") return response.writeHead(415).end();
    try {
      const { resourceSpans } = isJson ? JSON.parse(`${body}`) : decode(body, "Request");
      for (const { resource, scopeSpans } of resourceSpans)
        for (const { spans } of scopeSpans)
          collector.spans.push(...spans.map((span) => spanOf(span, plain(resource.attributes))));
      response.writeHead(200, { "content-type": type }).end(isJson ? "{}" : "");
    } catch {
      response.writeHead(400).end();
    }
  });

  /** The names below a span, or from the roots, indented and in the order of time. A failed one ends in `!`. */
  function tree(above = undefined, indent = ""): string[] {
    return collector.spans
      .filter(({ parent, trace }) => parent === above?.id && trace === (above?.trace ?? trace))
      .toSorted((a, b) => a.start - b.start)
      .flatMap((span) => [`${indent}${span.name}${span.error ? " !" : ""}`, ...tree(span, `${indent}  `)]);
  }

  await once(server.listen(0, "127.0.0.1"), "listening");
  onFinished(() => void server.close().closeAllConnections());
  return Object.assign(collector, { url: `http://127.0.0.1:${server.address().port}` });
}
