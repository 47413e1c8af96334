import { setTimeout as sleep } from "node:timers/promises";
import { MINUTE } from "../../core/deadlines.ts";
import type { Session, SessionEnding } from "../session.ts";
import type { Budget } from "./budget.ts";

/** The wait before each retry, when the provider names none. */
const BACKOFF_MS = [2000, 8000];

const LONGEST_WAIT_MS = MINUTE;

interface Turn {
  session: Session<unknown>;
  budget: Budget;
  signal: AbortSignal;
}

/** For one turn: waits out each passing error, or gives the ending that it leads to. */
export function retrier({ session, budget, signal }: Turn) {
  let retried = 0;
  return async (fault: { error: string; waitMs?: number }): Promise<SessionEnding<never> | undefined> => {
    const { error } = fault;
    const usual =
      retried < (session.retries ?? BACKOFF_MS.length) ? (BACKOFF_MS[retried++] ?? BACKOFF_MS.at(-1)) : undefined;
    const waitMs = fault.waitMs ?? usual ?? 0;
    if (waitMs > Math.min(LONGEST_WAIT_MS, budget.msLeft) && fault.waitMs) return { kind: "deferred", waitMs, error };
    if (usual === undefined) return { kind: "failed", error };
    session.onEvent({ kind: "retry", waitMs, error });
    await sleep(waitMs, undefined, { signal });
    return undefined;
  };
}
