import { Failure } from "../core/failure.ts";
import { OpenRouterLlm } from "./open-router-llm.ts";
import type { ForgeOptions } from "./types.ts";

const LEAST = {
  maxRuntimeMs: 1,
  wrapUpThresholdMs: 0,
  maxMessagesPerSession: 2,
  sessionTtlMs: 0,
  llmChatMaxRetries: 0,
  tickMs: 100,
} as const;

export function checkOptions(options: ForgeOptions): void {
  for (const [name, least] of Object.entries(LEAST)) {
    const value = options[name as keyof typeof LEAST];
    if (value !== undefined && !(Number.isSafeInteger(value) && value >= least))
      throw new Failure(`${name} must be a whole number from ${least}, not ${JSON.stringify(value)}.`);
  }
  const { llm } = options;
  if (llm && !(llm instanceof OpenRouterLlm) && typeof Object(llm).doStream !== "function")
    throw new Failure('llm must be an AI SDK model, such as openai("gpt-5-mini"), or new OpenRouterLlm({ apiKey }).');
}
