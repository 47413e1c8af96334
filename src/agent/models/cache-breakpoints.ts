import type { LanguageModelV4Message, LanguageModelV4Prompt, SharedV4ProviderOptions } from "@ai-sdk/provider";

/**
 * Claude caches only up to marked places, and takes four. They are the system prompt, which jobs share; the task,
 * which outlives a trim; the end of the last request, to read from; and the end of this one, to write.
 */
export function withCacheBreakpoints(prompt: LanguageModelV4Prompt): LanguageModelV4Prompt {
  const roles = prompt.map(({ role }) => role);
  const places = [roles.indexOf("system"), roles.indexOf("user"), roles.lastIndexOf("assistant") - 1, roles.length - 1];
  return prompt.map((message, index) => (places.includes(index) ? markEnd(message) : message));
}

/** OpenRouter copies a message's mark to each of its tool results, so the mark goes on the last part. */
function markEnd(message: LanguageModelV4Message): LanguageModelV4Message {
  if (message.role === "system") return mark(message);
  const content = message.content.map((part, index, all) => (index === all.length - 1 ? mark(part) : part));
  return { ...message, content } as LanguageModelV4Message;
}

function mark<T extends { providerOptions?: SharedV4ProviderOptions }>(holder: T): T {
  const anthropic = { ...holder.providerOptions?.anthropic, cacheControl: { type: "ephemeral" } };
  return { ...holder, providerOptions: { ...holder.providerOptions, anthropic } };
}
