import { DAY } from "../deadlines.ts";
import { type Draft, tell } from "../draft.ts";
import type { JobEnding, JobMessaged } from "../facts.ts";
import { openGate } from "../gates/open-gate.ts";
import { isLive, type Job } from "../records.ts";
import { titleOf } from "../title.ts";
import { requeueJob } from "./queue-job.ts";

/** A job that waits holds no claim, place or runner. */
export function suspendJob(draft: Draft, job: Job, { on, question }: Extract<JobEnding, { kind: "suspended" }>): void {
  Object.assign(job, { status: "waiting", waits_for: on, question, ended: undefined });
  tell(draft, job, on === "child" ? "waits for a child" : "has a question");
  if (on === "person") askPerson(draft, job);
  if (on === "parent") {
    const text = `Job ${job.id} asks, and waits for your answer through chatAgent: ${question}`;
    draft.jobs.get(job.parent ?? "")?.inbox.push({ kind: "result", from: job.id, text });
  }
}

export function messageJob(draft: Draft, { job: read, from, text, usd = 0 }: JobMessaged): void {
  const job = draft.jobs.get(read.id) ?? structuredClone(read);
  if (job.status === "aborted") return;
  job.inbox.push({ kind: "message", from, text });
  const parent = draft.jobs.get(job.parent ?? "");
  if (parent) parent.given += usd;
  if (!draft.jobs.has(job.id)) {
    // Its parent got back what it left, so it starts on the new gift alone.
    const spent = job.cost.usd + job.given;
    Object.assign(job, {
      attempt: 1,
      allowance: usd > 0 ? spent + usd : undefined,
      ...(job.delivery && { delivery: undefined, work: undefined }),
    });
    requeueJob(draft, job, "followed up");
  } else tell(draft, job, "got a message");
}

/** Wakes each waiting job that has something to read, or whose wait can no longer end. */
export function resumeJobs(draft: Draft): void {
  for (const job of draft.jobs.values()) {
    if (job.status !== "waiting") continue;
    const children = [...draft.jobs.values()].filter((child) => child.parent === job.id && isLive(child));
    if (
      job.waits_for === "child" &&
      job.inbox.length === 0 &&
      children.every((child) => child.waits_for === "parent")
    ) {
      const text =
        children.length > 0
          ? `These jobs wait for your answer: ${children.map(({ id }) => id).join(", ")}.`
          : "No child of yours is running.";
      job.inbox.push({ kind: "result", from: "Forgeline", text });
    }
    if (job.inbox.some(({ kind }) => kind === "message" || job.waits_for === "child"))
      requeueJob(draft, job, "resumed");
    else if (job.waits_for === "parent" && !isListening(draft, job)) {
      job.waits_for = "person";
      askPerson(draft, job);
    } else if (job.waits_for === "person" && ![...draft.gates.values()].some((gate) => gate.job === job.id))
      askPerson(draft, job);
  }
}

/** A conversation on someone's machine is a parent that the repository knows only by name. */
export const CONVERSATION = "a conversation";

function isListening(draft: Draft, job: Job): boolean {
  const parent = draft.jobs.get(job.parent ?? "");
  if (parent) return isLive(parent);
  return job.by === CONVERSATION && Date.parse(draft.now) - Date.parse(job.started ?? job.queued) < DAY;
}

function askPerson(draft: Draft, job: Job): void {
  const project = job.visit === undefined ? undefined : draft.projects.get(job.project ?? "");
  const summary = job.question ?? "";
  const title = `${job.bot} asks: ${titleOf(summary, 70)}`;
  openGate(draft, project, { reason: "question", title, summary, job: job.id });
}
