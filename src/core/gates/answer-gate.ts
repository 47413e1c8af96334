import { answerForMessages } from "../channels/hold-messages.ts";
import { type Draft, gateMarked, gatesOf, nodeOf, say } from "../draft.ts";
import type { Fact, GateAnswered } from "../facts.ts";
import { todayOf } from "../jobs/budget.ts";
import { queueJob } from "../jobs/queue-job.ts";
import { requestedId } from "../jobs/request-job.ts";
import { abortJob } from "../jobs/void-job.ts";
import type { GateNode } from "../nodes/graph/gate.ts";
import { addNote, endProject, enter, markApproved } from "../projects/move-project.ts";
import { reworkNode } from "../projects/reach-gate.ts";
import type { Gate, Project } from "../records.ts";
import { retryTodos } from "../todos/change-todos.ts";
import { closeGate } from "./close-gate.ts";
import { postNotice } from "./notices.ts";
import { unblockProject } from "./open-gate.ts";

/** Takes an answer from someone who may give one. Stale gates are gone by now, so it is about what they saw. */
export function answerGate(draft: Draft, answer: GateAnswered): void {
  const gate = gateMarked(draft, answer.marker);
  if (!gate) return;
  const progress = draft.projects.get(gate.project ?? "")?.progress;
  if (progress && answer.upTo?.comment) progress.last_answer = Math.max(progress.last_answer ?? 0, answer.upTo.comment);
  if (gate.reason === "question" || gate.reason === "todo" || gate.reason === "spawn") {
    answerForWork(draft, gate, answer);
    return;
  }
  if (gate.reason === "message") {
    answerForMessages(draft, gate, answer);
    return;
  }
  if (gate.project === undefined) {
    answerSquadGate(draft, gate, answer);
    return;
  }
  const project = draft.projects.get(gate.project);
  const node = project && nodeOf(draft, project);
  if (!project) return;
  if (gate.reason === "approval" && node?.kind === "gate") answerApproval(draft, { project, node, gate }, answer);
  else answerBlocker(draft, project, gate, answer);
}

interface Approval {
  project: Project;
  node: GateNode;
  gate: Gate;
}

function answerApproval(draft: Draft, { project, node, gate }: Approval, answer: GateAnswered): void {
  const { verdict, by, words, upTo } = answer;
  const { pull } = project.progress;
  // Only a merge approves a pull request.
  if (verdict === "approve" && (gate.offer || gate.approved_by.includes(by))) return;
  addNote(project, by, words);

  if (verdict === "reject") {
    closeGate(draft, gate, { status: "rejected", text: `Rejected by ${by}.`, by, words });
    if (pull && gate.offer?.kind === "work" && node.onReject) {
      postNotice(draft, pull.number, `Rejected by ${by}. The branch is kept.`, "closed");
      project.progress.pull = undefined;
    }
    followRejection(draft, project, node, by);
  } else if (verdict === "changes") {
    const next = reworkNode(draft, project, node);
    if (pull) pull.ci_rounds = 0;
    if (pull && upTo && gate.pull === pull.number) {
      Object.assign(pull, { last_comment: upTo.comment, last_review: upTo.review });
    }
    closeGate(draft, gate, { status: "changes", text: `${by} asked for changes. Back to ${next}.`, by, words });
    say(draft, project.id, `changes at ${node.id} asked by ${by}`);
    enter(draft, project, next);
  } else if (gate.approved_by.push(by) < gate.approvals) {
    const count = `${gate.approved_by.length} of ${gate.approvals}`;
    if (gate.issue) postNotice(draft, gate.issue, `Approved by ${by}: ${count}.`);
    say(draft, project.id, `${node.id} approved by ${by} (${count})`);
  } else {
    const all = gate.approved_by.join(" and ");
    closeGate(draft, gate, { status: "approved", text: `Approved by ${all}.`, by, words });
    say(draft, project.id, `${node.id} approved by ${all}`);
    markApproved(project);
    enter(draft, project, node.next);
  }
}

/** Words that come after their gate has closed still reach the bots. */
export function takeLateWords(
  draft: Draft,
  { project: id, by, words, comment }: Extract<Fact, { kind: "late-words" }>,
): void {
  const project = draft.projects.get(id);
  if (!project || comment.id <= (draft.before.projects.get(id)?.progress.last_answer ?? 0)) return;
  project.progress.last_answer = Math.max(project.progress.last_answer ?? 0, comment.id);
  addNote(project, by, words);
  const [thread] = gatesOf(draft, project).flatMap((gate) => gate.pull ?? gate.issue ?? []);
  const where = thread ? ` To have them acted on now, answer #${thread}.` : "";
  postNotice(draft, comment.thread, `This gate is closed. Your words go to the project's next jobs.${where}`);
  say(draft, id, `more words from ${by}`);
}

export function followRejection(draft: Draft, project: Project, node: GateNode, by: string): void {
  say(draft, project.id, `${node.id} rejected by ${by}`);
  if (node.onReject) enter(draft, project, node.onReject);
  else endProject(draft, project, "cancelled", "cancelled");
}

function answerBlocker(draft: Draft, project: Project, gate: Gate, { verdict, by, words }: GateAnswered): void {
  if (verdict === "reject") {
    closeGate(draft, gate, { status: "rejected", text: `Rejected by ${by}. The project is cancelled.`, by, words });
    endProject(draft, project, "cancelled", `cancelled by ${by}`);
    return;
  }
  closeGate(draft, gate, { status: "approved", text: `Answered by ${by}. Going on with ${project.phase}.`, by, words });
  addNote(project, by, words);
  unblockProject(draft, project, gate);
  say(draft, project.id, `unblocked by ${by}`);
  const node = nodeOf(draft, project);
  if (gate.reason === "ci" && verdict === "changes" && node?.kind === "gate")
    enter(draft, project, reworkNode(draft, project, node));
}

/** A bot's question, or todos or a spawn that are stuck. */
function answerForWork(draft: Draft, gate: Gate, { verdict, by, words }: GateAnswered): void {
  const goOn = verdict !== "reject";
  const job = draft.jobs.get(gate.job ?? "");
  const project = draft.projects.get(gate.project ?? "");
  closeGate(draft, gate, {
    status: goOn ? "approved" : "rejected",
    text: `${goOn ? "Answered" : "Rejected"} by ${by}.`,
    by,
    words,
  });
  say(draft, gate.project, `${gate.id} ${goOn ? "answered" : "rejected"} by ${by}`);
  if (goOn) {
    job?.inbox.push({ kind: "message", from: by, text: words || "Yes, go on." });
    if (project) addNote(project, by, words);
    if (gate.spawn) {
      const inbox = words ? [{ kind: "message" as const, from: by, text: words }] : [];
      queueJob(draft, {
        id: requestedId({ key: gate.marker, bot: gate.spawn.bot }),
        cause: gate.spawn.schedule ? "schedule" : "spawn",
        ...gate.spawn,
        inbox,
      });
    }
    retryTodos(draft, gate.todos, { by, advice: words });
  } else if (project) endProject(draft, project, "cancelled", `cancelled by ${by}`);
  else if (job) abortJob(draft, job.id, by);
}

function answerSquadGate(draft: Draft, gate: Gate, { verdict, by, words }: GateAnswered): void {
  const goOn = verdict !== "reject";
  let outcome = "work goes on";
  if (gate.reason === "day-budget") {
    const today = todayOf(draft);
    if (goOn) today.extra_usd += draft.definitions.settings.limits.usdPerDay;
    else outcome = "work waits for tomorrow";
    draft.control.today = { ...today, declined: !goOn };
  } else if (!goOn) {
    draft.control.paused = true;
    outcome = "all work is paused until `/resume all`";
  }
  closeGate(draft, gate, { status: goOn ? "approved" : "rejected", text: `Answered by ${by}: ${outcome}.`, by, words });
  say(draft, undefined, `${gate.id} answered by ${by}, ${outcome}`);
}
