import { isLive, type Job } from "../../core/records.ts";
import { jobNamed } from "../operations/read-jobs.ts";
import type { Desk } from "./desk.ts";

/** A child at this desk, or any job as the repository has it now. */
export async function currentJob({ around, children }: Desk, id: string): Promise<Job> {
  return children.get(id)?.job ?? jobNamed(around, await around.read({ fetch: true }), id);
}

/** A job as a bot is told of it. */
export function describeJob(job: Job, more: object = {}): string {
  const { id, status, outcome, result, error, question, waits_for, turns, cost, delivery } = job;
  return JSON.stringify({
    jobId: id,
    state: status,
    outcome,
    result: (!isLive(job) && result) || undefined,
    error,
    question,
    waitsFor: waits_for,
    delivery,
    usage: { turns, tokens: cost.tokens, usd: cost.usd },
    ...more,
  });
}
