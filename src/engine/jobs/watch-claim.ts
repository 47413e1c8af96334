import type { Job } from "../../core/records.ts";
import type { Surroundings } from "../runtime.ts";

const LOOK_EVERY_MS = 5000;

/** A signal for the job, which `look` aborts once the state says that its result is no longer wanted. */
export function watchClaim({ read, signal }: Surroundings, job: Job) {
  const voided = new AbortController();
  let looked = performance.now();
  return {
    signal: AbortSignal.any([signal, voided.signal]),
    async look(): Promise<void> {
      if (performance.now() - looked < LOOK_EVERY_MS) return;
      // The claim is checked again when the result lands, so a failed look costs nothing but money.
      const snapshot = await read({ fetch: true }).catch(() => undefined);
      looked = performance.now();
      const now = snapshot?.state.jobs.get(job.id);
      if (snapshot && (now?.status !== "running" || now.claim?.nonce !== job.claim?.nonce)) voided.abort();
    },
  };
}
