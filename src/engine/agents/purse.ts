import type { Bot, JobLimits } from "../../core/definitions.ts";
import { worthOf } from "../../core/jobs/budget.ts";
import { NOTHING_SPENT } from "../../core/spend.ts";
import type { Agent } from "./desk.ts";

export function newAgent(
  who: Pick<Agent, "id" | "role" | "depth" | "writes" | "isSync"> & { bot: Bot },
  limits: JobLimits,
): Agent {
  return { ...who, limits, deadline: Date.now() + limits.timeoutMs, spent: NOTHING_SPENT, spentBelow: NOTHING_SPENT };
}

/** What an agent may still spend. `rates` are the settings' limits, which say what a token with no price is worth. */
export function moneyLeft(agent: Agent, rates: JobLimits): number {
  return Math.max(0, agent.limits.usdPerJob - worthOf(agent.spent, rates));
}

/** Children spend from their parent's budget. */
export function handOver({ limits }: Agent, usd: number, rates: JobLimits): void {
  limits.usdPerJob = Math.max(0, limits.usdPerJob - usd);
  if (usd > 0)
    limits.tokensPerJob = Math.max(0, Math.round(limits.tokensPerJob - (usd * rates.tokensPerJob) / rates.usdPerJob));
}
