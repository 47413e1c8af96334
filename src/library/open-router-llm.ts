import type { OpenRouterOptions } from "./types.ts";

/** Runs bots on OpenRouter, by ids such as `openai/gpt-5-mini`. */
export class OpenRouterLlm {
  declare readonly apiKey: string;
  readonly baseURL?: string;

  constructor({ apiKey, baseURL }: OpenRouterOptions) {
    if (!apiKey?.trim()) throw new Error("OpenRouterLlm has no key. Pass { apiKey: process.env.OPENROUTER_API_KEY }.");
    // Not enumerable, so that printing the options does not print the key.
    Object.defineProperty(this, "apiKey", { value: apiKey });
    this.baseURL = baseURL;
  }
}
