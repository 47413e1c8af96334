import { DAY, isOlder } from "../deadlines.ts";
import { type Draft, tell } from "../draft.ts";
import type { JobEnding, JobMessaged } from "../facts.ts";
import { openGate } from "../gates/open-gate.ts";
import { hasEnded, isLive, type Job, type Letter } from "../records.ts";
import { titleOf } from "../title.ts";
import { renewAllowance } from "./budget.ts";
import { endow, giverOf } from "./family.ts";
import { requeueJob } from "./queue-job.ts";

/** How often a job may wait, besides once for each spawn. On a free model, no budget would end a talk between bots. */
const MOST_WAITS = 20;

/** A job that waits holds no claim, place or runner. */
export function suspendJob(draft: Draft, job: Job, { on, question }: Extract<JobEnding, { kind: "suspended" }>): void {
  // A talk between a job and its child is counted on the parent's side, so that it opens one gate.
  const waits = on === "person" ? undefined : (job.waits ?? 0) + +(on === "child" || !job.parent);
  Object.assign(job, { status: "waiting", waits_for: on, waits, question, ended: undefined });
  if (waits && waits > MOST_WAITS + draft.definitions.settings.limits.spawns) {
    const asked = `It has paused for other bots ${waits} times, and may be going in circles. Should it go on?`;
    suspendJob(draft, job, { kind: "suspended", on: "person", question: [asked, question].join("\n\n").trim() });
    return;
  }
  tell(draft, job, on === "child" ? "waits for a child" : "has a question");
  if (on === "person") askPerson(draft, job);
  if (on === "parent") {
    const text = `Job ${job.id} asks, and waits for your answer through chatAgent: ${question}`;
    draft.jobs.get(job.parent ?? "")?.inbox.push({ kind: "question", from: job.id, text });
  }
}

export function messageJob(draft: Draft, { job: read, from, text, parent: gift }: JobMessaged): void {
  const current = draft.jobs.get(read.id);
  const job = current ?? structuredClone(read);
  const parent = gift && giverOf(draft, gift);
  // A job that has ended since it was read is no longer what was read. The sender sees that, and reads it again.
  if (job.status === "aborted" || (!current && isLive(read)) || (gift && !parent)) return;
  job.inbox.push({ kind: "message", from, text });
  if (current) {
    tell(draft, job, "got a message");
    return;
  }
  if (gift && parent) endow(draft, parent, job, gift);
  else {
    Object.assign(job, { parent: undefined, ancestors: undefined, by: CONVERSATION });
    renewAllowance(draft.definitions, job);
  }
  Object.assign(job, { attempt: 1, waits: undefined, error: undefined });
  const delivery = draft.projects.get(job.delivery ?? "");
  // Work that was merged or turned down is not built on.
  if (job.delivery && (!delivery || hasEnded(delivery))) Object.assign(job, { delivery: undefined, work: undefined });
  requeueJob(draft, job, "followed up");
}

/** Without the questions that were answered before they were read, which a bot would answer twice. */
export function stillNews(letters: Letter[], jobs: ReadonlyMap<string, Job>): Letter[] {
  const isOpen = ({ from, text }: Letter) => {
    const { waits_for, question = "" } = jobs.get(from) ?? {};
    return waits_for === "parent" && text.trimEnd().endsWith(question.trim());
  };
  return letters.filter((letter) => letter.kind !== "question" || isOpen(letter));
}

/** Wakes each waiting job that has something to read, or whose wait can no longer end. */
export function resumeJobs(draft: Draft): void {
  for (const job of draft.jobs.values()) {
    if (job.status !== "waiting") continue;
    job.inbox = stillNews(job.inbox, draft.jobs);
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
    } else if (job.waits_for === "person" && !draft.gates.values().some((gate) => gate.job === job.id))
      askPerson(draft, job);
  }
}

/** A conversation on someone's machine is a parent that the repository knows only by name. */
export const CONVERSATION = "a conversation";

function isListening(draft: Draft, job: Job): boolean {
  const parent = draft.jobs.get(job.parent ?? "");
  if (parent) return isLive(parent);
  return !job.parent && job.by === CONVERSATION && !isOlder(job.started ?? job.queued, DAY, draft.now);
}

function askPerson(draft: Draft, job: Job): void {
  const project = job.visit === undefined ? undefined : draft.projects.get(job.project ?? "");
  const summary = job.question ?? "";
  const title = `${job.bot} asks: ${titleOf(summary, 70)}`;
  openGate(draft, project, { reason: "question", title, summary, job: job.id });
}
