import { lettersPrompt } from "../../agent/prompt/runner-prompts.ts";
import { stillNews } from "../../core/jobs/letters.ts";
import type { Job, State } from "../../core/records.ts";
import type { Surroundings } from "../runtime.ts";

/** A real model's turn takes longer, so this only spares the remote when turns come fast. */
const LOOK_EVERY_MS = 1000;

/** Keeps a running job in touch with the state: `signal` aborts once its result is no longer wanted. */
export function watchClaim({ read, signal }: Surroundings, job: Job) {
  const voided = new AbortController();
  let looked = performance.now();
  let { inbox } = job;
  let heard = inbox.length;
  let jobs: State["jobs"] = new Map();

  async function look(): Promise<undefined> {
    if (performance.now() - looked < LOOK_EVERY_MS) return;
    // The claim is checked again when the result lands, so a failed look costs nothing but money.
    const snapshot = await read({ fetch: true }).catch(() => undefined);
    looked = performance.now();
    if (!snapshot) return;
    jobs = snapshot.state.jobs;
    const now = jobs.get(job.id);
    if (now?.status === "running" && now.claim?.nonce === job.claim?.nonce) inbox = now.inbox;
    else voided.abort();
  }

  return {
    signal: AbortSignal.any([signal, voided.signal]),
    look,
    /** Looks, and gives the letters that have come since it last did. */
    async listen(): Promise<string | undefined> {
      await look();
      const letters = inbox.slice(heard);
      heard += letters.length;
      return lettersPrompt(stillNews(letters, jobs)) || undefined;
    },
    heard: () => heard,
  };
}
