import { adoptIncoming } from "./adopt.ts";
import type { Definitions } from "./definitions.ts";
import { type Draft, finishDraft, startDraft } from "./draft.ts";
import type { Fact } from "./facts.ts";
import { answerGate } from "./gates/answer-gate.ts";
import { endPull } from "./gates/end-pull.ts";
import { noticeSent } from "./gates/notices.ts";
import { giveHint, loseThread, planShowing, recordThread, reopenThread } from "./gates/threads.ts";
import { withdrawStaleGates } from "./gates/withdraw-stale.ts";
import type { Listing } from "./git-terms.ts";
import { assignJobs } from "./jobs/assign-jobs.ts";
import { abortJob, endJob, expireClaims, loseHolder } from "./jobs/end-job.ts";
import { takeResults } from "./jobs/take-results.ts";
import type { Plan, Runner } from "./plan.ts";
import { advanceProject } from "./projects/advance-project.ts";
import { archiveProjects } from "./projects/archive-projects.ts";
import { takeOffer } from "./projects/reach-gate.ts";
import { requestProject } from "./projects/request-project.ts";
import { obeyCommand, steerProject } from "./projects/steer-project.ts";
import type { State } from "./records.ts";

export interface Situation {
  state: State;
  definitions: Definitions;
  /** State files on the default branch, when the state lives on another. */
  incoming: Listing;
  facts: readonly Fact[];
  runner: Runner;
  now: string;
}

/**
 * What to do about the state and the facts. It looks at where everything stands, not at what just happened, so
 * the same rules move work along and repair whatever a crash or an edit left behind.
 */
export function decide({ state, definitions, incoming, facts, runner, now }: Situation): Plan {
  const draft = startDraft(state, definitions, runner, now);

  // A merge outranks all else. Edits come next, so that no answer or result lands on what they replaced.
  for (const fact of facts) if (fact.kind === "thread-seen") recordThread(draft, fact);
  for (const fact of facts) if (fact.kind === "pull-ended" && fact.how === "merged") endPull(draft, fact);
  const pusher = facts.find((fact) => fact.kind === "pushed")?.by;
  for (const project of draft.projects.values()) steerProject(draft, project, pusher);
  withdrawStaleGates(draft);

  adoptIncoming(draft, incoming);
  for (const fact of facts) takeFact(draft, fact);
  expireClaims(draft);
  takeResults(draft);
  for (const project of draft.projects.values()) advanceProject(draft, project);
  assignJobs(draft);
  planShowing(draft);

  if (draft.story.length > 0) archiveProjects(draft);
  return finishDraft(draft);
}

function takeFact(draft: Draft, fact: Fact): unknown {
  switch (fact.kind) {
    case "project-requested":
      return requestProject(draft, fact);
    case "command":
      return obeyCommand(draft, fact);
    case "answer":
      return answerGate(draft, fact);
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
    case "notice-sent":
      return noticeSent(draft, fact.id);
    case "thread-seen":
    case "pushed":
      return undefined;
  }
}
