import { postMessage } from "../channels/post-message.ts";
import type { Draft } from "../draft.ts";
import { postNotice } from "../gates/notices.ts";
import { openGate } from "../gates/open-gate.ts";
import { deliver } from "../projects/deliver.ts";
import { isLive, type Job, standsAlone } from "../records.ts";
import { titleOf } from "../title.ts";
import { afterFailure } from "./after-failure.ts";
import { limitsOf } from "./budget.ts";
import { CONVERSATION } from "./letters.ts";
import { requeueJob } from "./queue-job.ts";

const MOST_TOLD = 30_000;
const MOST_IN_LETTER = 8000;

/** A spawn, a schedule's job or a message on GitHub keeps its id and its budget through every attempt. Whoever asked gets its result. */
export function takeSpawnResult(draft: Draft, job: Job): void {
  if (job.status === "failed") {
    const sequel = afterFailure(draft, job, job.id);
    if (sequel.kind === "retry" && limitsOf(draft.definitions, job).usdPerJob > 0) {
      job.attempt = sequel.attempts + 1;
      requeueJob(draft, job, `queued again${job.attempt > 1 ? ` (attempt ${job.attempt})` : ""}`);
      return;
    }
  }
  const isComplete = job.status === "completed";
  // A chat commits straight to the pull request that it is about.
  if (standsAlone(job) && job.work) {
    const kept = `\n\nIts file changes so far are on the branch ${job.work}.`;
    if (!isComplete) job.error += kept;
    else if (job.outcome === "blocked") job.result += kept;
    else deliver(draft, job, job.message ?? job.id);
  }

  const outcome = isComplete ? job.result : `It did not finish. ${job.error}`;
  const delivery = job.delivery
    ? `\n\nIts file changes are on their way to a pull request, as project ${job.delivery}.`
    : "";
  const parent = draft.jobs.get(job.parent ?? "");
  // A child that ended during its parent's last turn would otherwise be heard by nobody.
  const unread = job.inbox.filter(({ kind }) => kind === "result").map(({ text }) => text);
  if (parent && isLive(parent)) {
    const text = `Job ${job.id} is ${job.outcome === "blocked" ? "blocked" : job.status}. ${outcome.slice(0, MOST_IN_LETTER)}`;
    parent.inbox.push({ kind: "result", from: job.id, text: `${text}${delivery}` });
  } else if (job.thread) {
    const text = `${job.cause === "chat" ? "" : `**${job.bot}:** `}${outcome.slice(0, MOST_TOLD)}${delivery}`;
    for (const told of [text, ...unread]) postNotice(draft, job.thread, told).quotes = true;
  } else if (job.target && !isFollowed(job)) {
    const text = [job.outcome === "noop" ? "" : `${outcome}${delivery}`, ...unread].filter(Boolean).join("\n\n");
    if (text) postMessage(draft, job.target, { subject: job.id, title: job.schedule ?? job.bot ?? job.id, text });
  } else if (isUnheard(draft, job)) {
    const { bot = "", message = "", by, work, schedule, skill, inputs, output, depth } = job;
    const title = `${bot} did not get it done: ${titleOf(message, 60)}`;
    const gate = openGate(draft, undefined, {
      reason: "spawn",
      title,
      summary: `Job ${job.id}: ${outcome.slice(0, MOST_IN_LETTER)}`,
    });
    gate.spawn = { bot, message, by, work, schedule, skill, inputs, output, depth };
  }
}

/** The conversation that spawned it hears of it as news. */
function isFollowed({ by, parent }: Job): boolean {
  return by === CONVERSATION && parent === undefined;
}

/** On a hosted runner nobody sees a job fail, and a green run would hide it. Nobody waits for a schedule anywhere. */
function isUnheard({ runner, gates }: Draft, { status, outcome, by, schedule }: Job): boolean {
  if (status !== "failed" && outcome !== "blocked") return false;
  if (schedule) return !gates.values().some(({ spawn }) => spawn?.schedule === schedule);
  return runner.holder.kind === "run" && by !== CONVERSATION;
}
