import { MINUTE } from "../../core/deadlines.ts";
import type { JobLimits } from "../../core/definitions.ts";
import { addSpend, dollars, NOTHING_SPENT, type Spend } from "../../core/spend.ts";
import type { Model } from "../models/model.ts";

const WARNING_MS = MINUTE;
const WARNING_TURNS = 3;
/** A call that cannot afford this much output would only be cut off. */
const LEAST_OUTPUT = 500;
/** Room to hand in a report. */
const WRAP_UP_OUTPUT = 8000;

export type Allowance = { kind: "allowed"; outputTokens: number } | { kind: "capped"; error: string };

/** A session's turns, time and money. */
export class Budget {
  spend = NOTHING_SPENT;
  turns = 0;
  private last = NOTHING_SPENT;
  private readonly model: Pick<Model, "price">;
  private readonly limits: JobLimits;
  private readonly softDeadline: number;
  private readonly wrapUpMs: number;

  constructor(model: Pick<Model, "price">, limits: JobLimits, wrapUpMs = WARNING_MS) {
    this.wrapUpMs = wrapUpMs;
    this.model = model;
    this.limits = limits;
    this.softDeadline = Date.now() + limits.timeoutMs;
  }

  get msLeft(): number {
    return this.softDeadline - Date.now();
  }

  get outOfTime(): string {
    const { timeoutMs } = this.limits;
    const limit = timeoutMs % MINUTE === 0 ? `${timeoutMs / MINUTE}m` : `${timeoutMs / 1000}s`;
    return `The job reached its time limit of ${limit} (limits.timeout).`;
  }

  charge(spend: Spend): void {
    this.spend = addSpend(this.spend, spend);
    if (spend.tokens > 0) this.last = spend;
  }

  /** Whether a call may start, and how much it may write without passing the cap. */
  allow(inputTokens: number, wanted: number): Allowance {
    const capped = (error: string) => ({ kind: "capped", error }) as const;
    const { turns, usdPerJob, tokensPerJob } = this.limits;
    if (this.turns >= turns) return capped(`The job reached its limit of ${turns} turns (limits.turns).`);
    if (this.msLeft <= 0) return capped(this.outOfTime);
    const outputTokens = Math.min(wanted, this.affordable(inputTokens, this.spend));
    if (outputTokens >= Math.min(wanted, LEAST_OUTPUT)) return { kind: "allowed", outputTokens };
    return capped(
      this.model.price || this.spend.usd > 0
        ? `The job has spent ${dollars(this.spend.usd)}, and another call could pass its limit of ${dollars(usdPerJob)} (limits.usd_per_job).`
        : `The job has used ${this.spend.unpriced} tokens at no known price, and another call could pass its limit of ${tokensPerJob} (limits.tokens_per_job).`,
    );
  }

  /** What is nearly gone, in words for the model. */
  shortage(inputTokens: number): string | undefined {
    if (this.msLeft <= this.wrapUpMs) return `About ${Math.ceil(this.msLeft / 1000)} seconds are left.`;
    if (this.turns === 0) return undefined;
    const turnsLeft = this.limits.turns - this.turns;
    if (turnsLeft <= WARNING_TURNS) return `Turns left, counting this one: ${turnsLeft}.`;
    const soon = addSpend(this.spend, addSpend(this.last, this.last));
    return this.affordable(inputTokens, soon) < WRAP_UP_OUTPUT ? "The job's budget is nearly spent." : undefined;
  }

  /** The output tokens that are left after paying for the input, on the assumption that the prompt cache misses. */
  private affordable(estimate: number, spent: Spend): number {
    const input = Math.max(estimate, Math.min(this.last.tokens, 2 * estimate));
    const usdLeft = this.limits.usdPerJob - spent.usd;
    const { price } = this.model;
    // OpenRouter reports a cost even for a model that the price list lacks.
    if (!price) return usdLeft < this.last.usd ? 0 : this.limits.tokensPerJob - spent.unpriced - input;
    const forInput = price({ input, cacheWrite: input, output: 0 });
    if (forInput > usdLeft) return 0;
    const forToken = price({ input, cacheWrite: input, output: 1 }) - forInput;
    return forToken > 0 ? Math.floor((usdLeft - forInput) / forToken) : Number.POSITIVE_INFINITY;
  }
}
