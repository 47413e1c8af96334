import { adoptIncoming } from "./adopt.ts";
import { archiveOld } from "./archive-old.ts";
import { planSending } from "./channels/plan-sending.ts";
import { takeFailedSend, takeSent } from "./channels/take-send.ts";
import type { Definitions } from "./definitions.ts";
import { type Draft, finishDraft, startDraft } from "./draft.ts";
import { startOnEvents } from "./events/start-on-events.ts";
import type { Fact } from "./facts.ts";
import { answerGate, takeLateWords } from "./gates/answer-gate.ts";
import { endPull } from "./gates/end-pull.ts";
import { noticeSent } from "./gates/notices.ts";
import { takeCiFailure, takeConflict } from "./gates/offer-troubles.ts";
import { planShowing } from "./gates/plan-showing.ts";
import { giveHint, loseThread, recordThread, reopenThread } from "./gates/threads.ts";
import { withdrawStaleGates } from "./gates/withdraw-stale.ts";
import type { Listing } from "./git-terms.ts";
import { assignJobs } from "./jobs/assign-jobs.ts";
import { endJob } from "./jobs/end-job.ts";
import { messageJob, resumeJobs } from "./jobs/letters.ts";
import { expireClaims, loseHolder } from "./jobs/lose-claim.ts";
import { refuseRequest, requestJob } from "./jobs/request-job.ts";
import { takeResults } from "./jobs/take-results.ts";
import { abortJob, dropUnwantedJobs } from "./jobs/void-job.ts";
import type { Plan, Runner } from "./plan.ts";
import { advanceProject } from "./projects/advance-project.ts";
import { obeyCommand } from "./projects/obey-command.ts";
import { pageTrail } from "./projects/page-trail.ts";
import { takeOffer } from "./projects/reach-gate.ts";
import { reportProgress } from "./projects/report-progress.ts";
import { takeProjectRequest } from "./projects/request-project.ts";
import { steerProject } from "./projects/steer-project.ts";
import type { State } from "./records.ts";
import { changeSchedule } from "./schedules/change-schedules.ts";
import { fireSchedules } from "./schedules/fire-schedules.ts";
import { settleRuns } from "./schedules/settle-runs.ts";
import { requestRun, resetRun, takeStep } from "./steps/drive-run.ts";
import { changeTodos, reopenDroppedTodos, retryTodos } from "./todos/change-todos.ts";
import { dispatchTodos } from "./todos/dispatch-todos.ts";

export interface Situation {
  state: State;
  definitions: Definitions;
  /** State files on the default branch, when the state lives on another. */
  incoming: Listing;
  facts: readonly Fact[];
  runner: Runner;
  now: string;
  /** The texts that an earlier plan named as unread, by blob. */
  texts: ReadonlyMap<string, string>;
}

/**
 * What to do about the state and the facts. It looks at where everything stands, not at what just happened, so
 * the same rules move work along and repair whatever a crash or an edit left behind.
 */
export function decide({ state, incoming, facts, ...given }: Situation): Plan {
  const draft = startDraft(state, given);

  // A merge outranks all else. Edits come next, so that no answer or result lands on what they replaced.
  for (const fact of facts) if (fact.kind === "thread-seen") recordThread(draft, fact);
  for (const fact of facts) if (fact.kind === "pull-ended" && fact.how === "merged") endPull(draft, fact);
  const pusher = facts.find((fact) => fact.kind === "pushed")?.by;
  for (const project of draft.projects.values()) steerProject(draft, project, pusher);
  dropUnwantedJobs(draft);
  withdrawStaleGates(draft);

  adoptIncoming(draft, incoming);
  for (const fact of facts) takeFact(draft, fact);
  expireClaims(draft);
  // A command or an answer may have cancelled a project whose bots left children running.
  dropUnwantedJobs(draft);
  takeResults(draft);
  resumeJobs(draft);
  reopenDroppedTodos(draft);
  withdrawStaleGates(draft);
  settleRuns(draft);
  fireSchedules(draft);
  for (const project of draft.projects.values()) advanceProject(draft, project);
  dispatchTodos(draft);
  assignJobs(draft);
  // A project may have ended just now, or a job found no runner.
  settleRuns(draft);
  startOnEvents(draft, assignJobs);
  reportProgress(draft);
  planSending(draft);
  planShowing(draft);

  for (const project of draft.projects.values()) pageTrail(draft, project);
  if (draft.story.length > 0) archiveOld(draft);
  return finishDraft(draft);
}

function takeFact(draft: Draft, fact: Fact): unknown {
  switch (fact.kind) {
    case "project-requested":
      return takeProjectRequest(draft, fact);
    case "run-requested":
      return requestRun(draft, fact);
    case "step-taken":
      return takeStep(draft, fact);
    case "run-reset":
      return resetRun(draft, fact);
    case "job-requested":
      return requestJob(draft, fact);
    case "job-messaged":
      return messageJob(draft, fact);
    case "schedule-changed":
      return changeSchedule(draft, fact);
    case "request-refused":
      return refuseRequest(draft, fact);
    case "todos-changed":
      return changeTodos(draft, fact.changes, { by: fact.by, depth: 0 });
    case "todos-retried":
      return retryTodos(draft, [...draft.todos.keys()], fact);
    case "offer-conflicts":
      return takeConflict(draft, fact);
    case "ci-failed":
      return takeCiFailure(draft, fact);
    case "command":
      return obeyCommand(draft, fact);
    case "answer":
      return answerGate(draft, fact);
    case "late-words":
      return takeLateWords(draft, fact);
    case "pull-ended":
      return endPull(draft, fact);
    case "offered":
      return takeOffer(draft, fact);
    case "job-ended":
      return endJob(draft, fact);
    case "abort-requested":
      return abortJob(draft, fact.job, fact.by);
    case "holder-gone":
      return loseHolder(draft, fact);
    case "thread-lost":
      return loseThread(draft, fact.number);
    case "closed-unanswered":
      return reopenThread(draft, fact.number);
    case "hint-needed":
      return giveHint(draft, fact);
    case "message-sent":
      return takeSent(draft, fact.id);
    case "message-failed":
      return takeFailedSend(draft, fact);
    case "notice-sent":
      return noticeSent(draft, fact.id);
    case "thread-seen":
    case "pushed":
      return undefined;
  }
}
