import type { ChosenModel } from "./choose-model.ts";

/** Where a model's API is, with no final slash, for requests that do not go through its provider's package. */
export function apiAddress({ provider, baseUrl }: ChosenModel, env: NodeJS.ProcessEnv): string {
  // The packages honour these variables too.
  const usual: Record<string, string> = {
    anthropic: env.ANTHROPIC_BASE_URL || "https://api.anthropic.com/v1",
    openai: env.OPENAI_BASE_URL || "https://api.openai.com/v1",
    google: "https://generativelanguage.googleapis.com/v1beta",
    openrouter: "https://openrouter.ai/api/v1",
  };
  const address = (baseUrl ?? usual[provider] ?? "").replace(/\/+$/, "");
  // Anthropic's own tools write its address with no version, and its package takes that.
  return address === "https://api.anthropic.com" ? `${address}/v1` : address;
}
