import type { LanguageModelV4 } from "@ai-sdk/provider";
import type { Spend } from "../../core/spend.ts";

/** A language model, with the facts that keep a session within its limits. */
export interface Model {
  /** `provider:id`. */
  name: string;
  language: LanguageModelV4;
  contextWindow: number;
  /** Dollars for one call. Left out, the model has no known price. */
  price?: Price;
  /** The variable that holds the key, for an error to name. */
  keyVariable?: string;
}

export type Price = (tokens: Tokens) => number;

/** `input` includes the tokens that were read from the prompt cache or written to it. */
export interface Tokens {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

/** `reported` is the cost that the provider itself names. */
export function spendOf(tokens: Tokens, price: Price | undefined, reported?: number): Spend {
  const usd = reported ?? price?.(tokens);
  const count = tokens.input + tokens.output;
  return { usd: usd ?? 0, tokens: count, unpriced: usd === undefined ? count : 0 };
}

export const DEFAULT_CONTEXT_WINDOW = 128_000;

/** Makes a `Model` of any AI SDK language model. */
export function wrapModel(language: LanguageModelV4, facts: Partial<Omit<Model, "language">> = {}): Model {
  return {
    ...facts,
    language,
    name: facts.name ?? `${language.provider}:${language.modelId}`,
    contextWindow: facts.contextWindow ?? DEFAULT_CONTEXT_WINDOW,
  };
}
