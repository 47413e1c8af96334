/** What was used. `unpriced` is the part of the tokens that went to a model with no known price. */
export interface Spend {
  usd: number;
  tokens: number;
  unpriced: number;
}

export const NOTHING_SPENT: Spend = { usd: 0, tokens: 0, unpriced: 0 };

export function addSpend(a: Spend, b: Spend): Spend {
  return {
    usd: Math.round((a.usd + b.usd) * 1e6) / 1e6,
    tokens: a.tokens + b.tokens,
    unpriced: a.unpriced + b.unpriced,
  };
}

export function dollars(usd: number): string {
  return usd > 0 && usd < 0.005 ? "under $0.01" : `$${usd.toFixed(2)}`;
}

export function describeSpend({ usd, tokens, unpriced }: Spend): string {
  if (unpriced === 0) return tokens === 0 ? dollars(usd) : `${dollars(usd)} (${count(tokens)})`;
  return `${usd > 0 ? `${dollars(usd)} and ` : ""}${count(unpriced)} at no known price`;
}

/** For a narrow place: the money, or the tokens where none had a price. */
export function briefSpend({ usd, unpriced }: Spend): string {
  return usd === 0 && unpriced > 0 ? count(unpriced) : dollars(usd);
}

function count(tokens: number): string {
  return `${String(tokens).replace(/\B(?=(\d{3})+$)/g, ",")} tokens`;
}
