import { HARD_DEADLINE_GRACE_MS, LONGEST_TIMER_MS } from "../../core/deadlines.ts";
import { messageOf } from "../../core/failure.ts";
import type { Session, SessionEnding } from "../session.ts";
import type { Budget } from "./budget.ts";

/** Gives `work` a signal that the caller or the hard deadline aborts, and makes an ending of whatever it throws. */
export async function withinDeadline<End>(
  session: Session<End>,
  budget: Budget,
  work: (signal: AbortSignal) => Promise<SessionEnding<End>>,
): Promise<SessionEnding<End>> {
  const hardDeadline = new AbortController();
  const timer = setTimeout(
    () => hardDeadline.abort(),
    Math.min(budget.msLeft + HARD_DEADLINE_GRACE_MS, LONGEST_TIMER_MS),
  );
  const signal = AbortSignal.any([session.signal, hardDeadline.signal]);
  try {
    return await work(signal);
  } catch (error) {
    if (session.signal.aborted) return { kind: "interrupted" };
    return signal.aborted ? { kind: "capped", error: budget.outOfTime } : { kind: "failed", error: messageOf(error) };
  } finally {
    clearTimeout(timer);
  }
}
