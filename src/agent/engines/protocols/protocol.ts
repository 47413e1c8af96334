import type { FinishReason } from "ai";
import type { Tokens } from "../../models/model.ts";

// biome-ignore lint/suspicious/noExplicitAny: providers' JSON is passed on as it is, and only a few keys are read.
export type Json = any;

/** What a reply has shown so far. */
export interface Heard {
  text: string;
  /** `input` is as the model wrote it. */
  calls: { id: string; name: string; input: string }[];
  tokens: Partial<Tokens>;
  /** Dollars, where the provider says. */
  cost?: number;
  /** Left out, the reply has not come to its end. */
  finishReason?: FinishReason;
}

/** What the proxy must know of a provider's API. */
export interface Protocol {
  /** The one route that is forwarded, below the base URL. */
  route: string;
  /** Sets the most that a request may write, and has it report its usage. */
  limit(body: Json, outputTokens: number): Json;
  /** The tool results that a request holds, by the id of their call. */
  results(body: Json): [id: string, content: unknown][];
  /** Takes in one event of a stream, or the whole of a reply that is not streamed. */
  hear(event: Json, heard: Heard): void;
}

export function listOf(value: Json): Json[] {
  return Array.isArray(value) ? value.filter(Boolean) : [];
}
