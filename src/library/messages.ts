import { basename } from "node:path";
import { lookup } from "mrmime";
import { asData } from "../agent/prompt/as-data.ts";
import { Failure } from "../core/failure.ts";
import type { Answer } from "../engine/conversation/take-turn.ts";
import type { InboundMessage, MessageFile, OutboundMessage } from "./types.ts";

export type Address = Pick<OutboundMessage, "sessionId" | "replyToId" | "metadata">;

export function addressOf(message: InboundMessage): Address {
  const id = message?.sessionId ?? message?.sessionKey;
  if ((typeof id !== "string" && typeof id !== "number") || id === "")
    throw new Failure("A message needs a sessionId or a sessionKey, which names its conversation.");
  return { sessionId: String(id), replyToId: message.replyToId, metadata: message.metadata };
}

/** What the leader is told. Of a file it gets the description, and not the contents. */
export function wordsOf({ role = "user", content, file }: InboundMessage): string {
  const text = content ?? "";
  if (typeof text !== "string") throw new Failure("A message's content must be text.");
  const { path, name, mimeType, caption } = file ?? {};
  return [
    text && role !== "user" ? `A message in the role "${role}", not from the person:\n${text}` : text,
    file && asData("an attached file", JSON.stringify({ path, name, mimeType, caption })),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function outbound(to: Address, { text, ...outcome }: Answer, file?: MessageFile): OutboundMessage {
  return { ...to, sessionKey: to.sessionId, role: "assistant", content: text, ...outcome, ...(file && { file }) };
}

export function fileOf({ path, caption }: { path: string; caption?: string }): MessageFile {
  return { path, caption, name: basename(path), mimeType: lookup(path) ?? "application/octet-stream", metadata: {} };
}
