import type { ModelMessage } from "ai";

/** The same turns with no reasoning. OpenRouter keeps its copy in the options of a reply's other parts. */
export function withoutReasoning(messages: ModelMessage[]): ModelMessage[] {
  return messages.flatMap((message): ModelMessage[] => {
    if (message.role !== "assistant" || typeof message.content === "string") return [message];
    const content = message.content
      .filter(({ type }) => type !== "reasoning" && type !== "reasoning-file")
      .map((part) => ({ ...part, providerOptions: undefined }));
    return content.length > 0 ? [{ role: "assistant", content }] : [];
  });
}
