import type { ServerResponse } from "node:http";
import { createParser } from "eventsource-parser";
import type { Heard, Json, Protocol } from "./protocols/protocol.ts";

export interface Relayed {
  heard: Heard;
  /** How much the model wrote, which is all there is to charge by if no usage comes. */
  outputBytes: number;
  /** What the reply broke off with. */
  error?: unknown;
}

/** Passes a reply on as it arrives, and notes what it holds. It never throws, since a broken reply is paid for too. */
export async function relayReply(reply: Response, to: ServerResponse, protocol: Protocol): Promise<Relayed> {
  const relayed: Relayed = { heard: { text: "", calls: [], tokens: {} }, outputBytes: 0 };
  let deltaBytes = 0;
  const hear = (data: string) => {
    if (data === "[DONE]") return;
    const event: Json = JSON.parse(data);
    relayed.error ??= event.error ?? event.response?.error ?? (event.type === "error" ? event : undefined);
    const { thinking, reasoning, reasoning_content } = event.choices?.[0]?.delta ?? event.delta ?? {};
    const unheard = typeof event.delta === "string" ? event.delta : (thinking ?? reasoning ?? reasoning_content);
    if (typeof unheard === "string") deltaBytes += Buffer.byteLength(unheard);
    protocol.hear(event, relayed.heard);
  };

  const type = reply.headers.get("content-type") ?? "application/json";
  to.writeHead(200, { "content-type": type });
  try {
    if (type.includes("event-stream") && reply.body) {
      const parser = createParser({ onEvent: ({ data }) => hear(data) });
      for await (const text of reply.body.pipeThrough(new TextDecoderStream())) {
        to.write(text);
        parser.feed(text);
      }
    } else {
      const text = await reply.text();
      to.write(text);
      hear(text);
    }
    to.end();
  } catch (error) {
    relayed.error ??= error;
    to.destroy();
  }
  const { text, calls } = relayed.heard;
  relayed.outputBytes = deltaBytes + Buffer.byteLength(text + calls.map(({ input }) => input).join(""));
  return relayed;
}
