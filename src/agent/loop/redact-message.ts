import type { ModelMessage } from "ai";

type Redact = (text: string) => Promise<string>;
type Part = Exclude<ModelMessage["content"], string>[number];

/** Reasoning and tool calls are the model's own, and often signed, so they stay as they are. */
export async function redactMessage(message: ModelMessage, redact: Redact): Promise<ModelMessage> {
  const content =
    typeof message.content === "string"
      ? await redact(message.content)
      : await Promise.all(message.content.map((part) => redactPart(part, redact)));
  return { ...message, content } as ModelMessage;
}

async function redactPart(part: Part, redact: Redact): Promise<Part> {
  if (part.type === "text") return { ...part, text: await redact(part.text) };
  if (part.type !== "tool-result" || !("value" in part.output)) return part;
  const { type, value } = part.output;
  const text = await redact(typeof value === "string" ? value : JSON.stringify(value));
  return { ...part, output: { type: type.startsWith("error") ? "error-text" : "text", value: text } };
}
