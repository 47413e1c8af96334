import type { Bot, JobLimits } from "../../core/definitions.ts";
import { worthOf } from "../../core/jobs/budget.ts";
import { addSpend, NOTHING_SPENT, type Spend } from "../../core/spend.ts";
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

/** Charges a sync child's spending to its parent turn by turn, so that none is lost if the parent is cut off. */
export function billTo(parent: Agent, rates: JobLimits): (total: Spend) => void {
  let billed = NOTHING_SPENT;
  return (total) => {
    const more = addSpend(total, { usd: -billed.usd, tokens: -billed.tokens, unpriced: -billed.unpriced });
    billed = total;
    parent.spentBelow = addSpend(parent.spentBelow, more);
    handOver(parent, worthOf(more, rates), rates);
    parent.onSpend?.();
  };
}

/** Children spend from their parent's budget. */
export function handOver({ limits }: Agent, usd: number, rates: JobLimits): void {
  limits.usdPerJob = Math.max(0, limits.usdPerJob - usd);
  if (usd > 0)
    limits.tokensPerJob = Math.max(0, Math.round(limits.tokensPerJob - (usd * rates.tokensPerJob) / rates.usdPerJob));
}
