import { later } from "../deadlines.ts";
import { type Draft, nodeOf, tell } from "../draft.ts";
import type { JobEnded, JobEnding } from "../facts.ts";
import { blockProject } from "../gates/open-gate.ts";
import { INBOX, patchFile, reportFile, transcriptFile } from "../layout.ts";
import { enter } from "../projects/move-project.ts";
import { recordExit } from "../projects/reach-run.ts";
import { hasEnded, type Job, type JobFault, todoIdOf } from "../records.ts";
import type { Spend } from "../spend.ts";
import { changeTodos } from "../todos/change-todos.ts";
import { charge } from "./budget.ts";
import { useSpawns } from "./family.ts";
import { suspendJob } from "./letters.ts";
import { isOnHold } from "./void-job.ts";

/** Lands a runner's result, if its claim stands. An aborted job only settles what it spent. */
export function endJob(draft: Draft, fact: JobEnded): void {
  const job = draft.jobs.get(fact.job);
  if (job?.claim?.nonce !== fact.nonce) return;
  Object.assign(job, {
    model: fact.model,
    turns: job.turns + fact.turns,
    steps: [...job.steps, ...fact.steps].slice(-200),
  });
  settleClaim(draft, job, fact.cost);
  if (job.status !== "running") return;

  if (fact.update) {
    draft.updates.push(fact.update);
    job.work = fact.update.branch;
    const progress = job.visit === undefined ? undefined : draft.projects.get(job.project ?? "")?.progress;
    if (progress) progress.branch = job.work;
    deliverAgain(draft, job, fact.ending);
    // A chat may commit to a project's branch too.
    for (const project of draft.projects.values()) {
      const { branch, check } = project.progress;
      if (check && branch === job.work) check.stale = true;
    }
  }
  if (fact.patch) draft.files.set(patchFile(job.project, job.id), { text: fact.patch });
  for (const { job: child, transcript } of fact.children ?? []) {
    // One with a transcript was counted when it first ran.
    if (!child.transcript) useSpawns(draft, job, 1);
    draft.finished.jobs.push({ ...child, transcript: keepTranscript(draft, child, transcript) });
  }

  const { ending } = fact;
  if (fact.transcript) job.transcript = keepTranscript(draft, job, fact.transcript);
  job.inbox = job.inbox.slice(fact.heard ?? 0);
  // A retry that goes on from a transcript believes its todos are made, and a choice of bot is good whatever came next.
  if (ending.kind !== "failed" || fact.transcript || job.cause === "route") {
    changeTodos(draft, fact.todos ?? [], { by: job.bot ?? job.id, depth: job.depth + 1, isBot: true });
  }
  if (ending.kind === "failed") {
    failJob(draft, job, ending.fault, ending.error);
    if (ending.waitMs) job.retry_at = later(draft.now, ending.waitMs);
    return;
  }
  job.error = undefined;
  if (ending.kind === "suspended") suspendJob(draft, job, ending);
  else if (ending.kind === "exited" && isOnHold(draft, job))
    failJob(draft, job, "interrupted", "Its project could not be read.");
  else if (ending.kind === "exited") recordExit(draft, job, ending);
  else finishJob(draft, job, ending);
}

/** A follow-up has changed work that is already on its way, so that is checked and offered anew once it is whole. */
function deliverAgain(draft: Draft, job: Job, ending: JobEnding): void {
  const project = draft.projects.get(job.delivery ?? "");
  if (!project || hasEnded(project)) {
    job.delivery = undefined;
    return;
  }
  const isWhole = ending.kind === "finished" && ending.outcome !== "blocked";
  const work = project.progress.trail.findLast(
    ({ result, node }) => result && nodeOf(draft, project, node)?.kind === "task",
  );
  if (isWhole && work) work.result = `${work.result}\n\nThen: ${ending.summary}`.slice(-4000);
  enter(draft, project, draft.definitions.workflows.get(project.workflow)?.start ?? project.phase);
  if (isWhole) return;
  const summary = `A follow-up to job ${job.id} changed ${job.work} and has not finished. Approving offers the branch as it is.`;
  blockProject(draft, project, { title: "The branch holds unfinished changes", summary });
}

function finishJob(
  draft: Draft,
  job: Job,
  { outcome, summary, branch, report }: Extract<JobEnding, { kind: "finished" }>,
) {
  Object.assign(job, { status: "completed", outcome, branch, result: summary });
  tell(draft, job, outcome === "noop" ? "had nothing to do" : outcome);
  if (!report) return;
  if (job.cause === "todo" && outcome !== "blocked") {
    job.report = `reports/${todoIdOf(job)}.md`;
    draft.files.set(reportFile(job.project ?? INBOX, job.report), { text: `${report.trimEnd()}\n` });
    return;
  }
  if (job.cause === "schedule" && job.output && outcome !== "blocked") {
    job.report = job.output;
    draft.files.set(reportFile(INBOX, job.report), { text: `${report.trimEnd()}\n` });
    return;
  }
  if (job.cause !== "phase" || !job.project) {
    job.result = `${summary}\n\n${report.trimEnd()}`;
    return;
  }
  // A blocked bot's account must not replace a report that earlier work produced.
  job.report = (outcome !== "blocked" && job.output) || `${job.node}-notes.md`;
  draft.files.set(reportFile(job.project, job.report), { text: `${report.trimEnd()}\n` });
}

function keepTranscript(draft: Draft, job: Job, text: string): string {
  const path = transcriptFile(draft.now, job.id);
  if (job.transcript && draft.before.files.has(job.transcript)) draft.files.set(job.transcript, null);
  draft.files.set(path, { text });
  return path;
}

export function settleClaim(draft: Draft, job: Job, cost: Spend): void {
  charge(draft, job, cost);
  job.claim = undefined;
  job.ended = draft.now;
  if (job.status !== "running") tell(draft, job, "stopped");
}

const TOLD_AS: Partial<Record<JobFault, string>> = { error: "failed", stuck: "failed", conflict: "conflicted" };

export function failJob(draft: Draft, job: Job, fault: JobFault, error: string): void {
  Object.assign(job, { status: "failed", fault, error, woken: undefined });
  tell(draft, job, TOLD_AS[fault] ?? fault);
}
