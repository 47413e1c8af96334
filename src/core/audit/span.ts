import type { Spend } from "../spend.ts";
import type { SpanPlace } from "./trace-context.ts";

/** A span that has ended. Times are in milliseconds. */
export interface Span extends SpanPlace {
  name: string;
  start: number;
  end: number;
  attributes: Record<string, string | number | undefined>;
  /** Set if it failed. */
  error?: string;
  /** It is a request to another service. */
  isClient?: boolean;
}

export function spendAttributes(spend: Spend | undefined): Span["attributes"] {
  return { "forgeline.usd": spend?.usd, "forgeline.tokens": spend?.tokens };
}

export function agentAttributes(job: string, bot: string | undefined): Span["attributes"] {
  return { "forgeline.job": job, "gen_ai.operation.name": bot && "invoke_agent", "gen_ai.agent.name": bot };
}

export const runName = (bot: string | undefined) => (bot ? "agent.execute" : "command.execute");
