import type { Model } from "../models/model.ts";
import type { Session, SessionEnding } from "../session.ts";
import type { Budget } from "./budget.ts";
import { callModel, type Reply } from "./call-model.ts";
import type { History } from "./history.ts";
import { retrier } from "./retrier.ts";

export const MAX_SHRINKS = 3;

export interface Run<End> {
  model: Model;
  session: Session<End>;
  history: History;
  budget: Budget;
  /** Aborted by the caller, or at the hard deadline. */
  signal: AbortSignal;
}

/** One turn's reply, or the reason that there will be none. */
export async function askModel(run: Run<unknown>): Promise<Reply | SessionEnding<never>> {
  const { model, session, history, budget, signal } = run;
  const waitToRetry = retrier(run);
  const refusals: string[] = [];
  for (;;) {
    const request = history.request();
    if (!request) return { kind: "failed", error: [tooLong(model), ...refusals.slice(-1)].join(" ") };
    const allowance = budget.allow(request.inputTokens, request.maxOutputTokens);
    if (allowance.kind === "capped") return allowance;

    signal.throwIfAborted();
    const sent = { ...request, maxOutputTokens: allowance.outputTokens, temperature: session.temperature };
    const started = Date.now();
    const { outcome, spend } = await callModel(model, sent, signal);
    budget.charge(spend);
    session.onCall?.({
      kind: "model",
      name: model.name,
      started,
      spend,
      error: outcome.kind === "reply" ? undefined : outcome.error,
    });
    signal.throwIfAborted();
    if (outcome.kind === "reply") return outcome;

    // Providers quote the key that they refuse.
    const error = await session.redact(outcome.error);
    switch (outcome.kind) {
      case "halted":
      case "failed":
        return { kind: outcome.kind, error };
      case "input-too-long":
      case "output-too-long":
        if (refusals.push(error) > MAX_SHRINKS) return { kind: "failed", error };
        history.shrink(outcome.kind, sent);
        break;
      case "stale-reasoning":
        if (refusals.push(error) > MAX_SHRINKS) return { kind: "failed", error };
        history.dropReasoning();
        break;
      case "transient": {
        const ending = await waitToRetry({ ...outcome, error });
        if (ending) return ending;
      }
    }
  }
}

function tooLong({ name }: Model): string {
  return `The instructions alone do not fit the context window of ${name}. Shorten the bot's prompt, the task or its inputs, or use a model with a larger window.`;
}
