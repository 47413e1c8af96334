import { INBOX } from "../layout.ts";
import { type Gate, isLive, type Job, numbered, type Project, type Todo, visitNumber } from "../records.ts";
import { titleOf } from "../title.ts";
import type { AuditEvent } from "./event.ts";
import { endedRun, jobsAfter, type RunStatus, type Transition } from "./transition.ts";

type Change = Omit<AuditEvent, "at">;

const MOST_DETAIL = 200;

const PROJECT_EVENTS = {
  active: "project_resume",
  waiting: "project_wait",
  blocked: "project_block",
  paused: "project_pause",
  done: "project_done",
  cancelled: "project_cancel",
} as const;
const JOB_EVENTS = {
  waiting: "job_wait",
  completed: "job_complete",
  failed: "job_fail",
  aborted: "job_abort",
} as const;
const GATE_EVENTS = {
  approved: "gate_approve",
  changes: "gate_changes",
  rejected: "gate_reject",
  withdrawn: "gate_withdraw",
} as const;
const TODO_EVENTS = { open: "todo_reopen", doing: "todo_start", done: "todo_done", blocked: "todo_block" } as const;
const TODO_FIELDS = ["title", "bot", "for", "priority", "after"] as const;

/** Every difference between the state and the plan: first what ends, then what moves, then what begins. */
export function listEvents(transition: Transition): AuditEvent[] {
  const { before, plan, now } = transition;
  const jobs = jobsAfter(plan);
  const archived = [...before.projects.keys()].filter((id) => !plan.state.projects.has(id));
  const changes: Change[] = [
    ...squadChanges(transition),
    ...jobs.flatMap((job) => jobEndings(transition, job)),
    ...plan.finished.gates.flatMap((gate) => gateChanges(transition, gate)),
    ...plan.scheduled.map(({ kind, ...about }): Change => ({ type: `schedule_${kind}`, ...about })),
    ...[...plan.state.projects.values()].flatMap((project) => projectChanges(transition, project)),
    ...changedTodos(transition),
    ...[...plan.state.gates.values()].flatMap((gate) => gateChanges(transition, gate)),
    ...jobs.flatMap((job) => jobBeginnings(transition, job)),
    ...messageChanges(transition),
    ...archived.map((project): Change => ({ type: "project_archive", project })),
  ];
  return changes.map(({ detail, ...change }) => ({
    at: now,
    ...change,
    detail: titleOf(detail ?? "", MOST_DETAIL) || undefined,
  }));
}

function commander({ facts }: Transition, project?: string): string | undefined {
  return facts.flatMap((fact) => (fact.kind === "command" && fact.project === project ? fact.by : [])).at(-1);
}

function squadChanges(transition: Transition): Change[] {
  const { paused } = transition.plan.state.control;
  if (paused === transition.before.control.paused) return [];
  return [{ type: paused ? "squad_pause" : "squad_resume", by: commander(transition) }];
}

function projectChanges(transition: Transition, { id, progress, started_by, title }: Project): Change[] {
  const old = transition.before.projects.get(id);
  // `progress` is as the engine left it, so an edit to `project.md` shows as a difference too.
  const { trail = [], status } = old?.progress ?? {};
  const known = visitNumber({ trail });
  const added = known < visitNumber(progress) ? numbered(progress.trail).filter(({ number }) => number > known) : [];
  const changes: Change[] = added.map(({ node, number }, index) =>
    number === 1
      ? { type: "project_start", project: id, node, by: started_by, detail: title }
      : {
          type: "project_phase",
          project: id,
          node,
          detail: byHand(index === 0 && old?.phase !== old?.progress.phase),
        },
  );
  if (!progress.status || progress.status === (status ?? "active")) return changes;
  const detail = byHand(old?.status === progress.status);
  const by = commander(transition, id);
  return [...changes, { type: PROJECT_EVENTS[progress.status], project: id, node: progress.phase, by, detail }];
}

const byHand = (wasEdited: boolean) => (wasEdited ? "by an edit to project.md" : undefined);

/** There may be many thousands, of which the plan has replaced only those that it changed. */
function changedTodos(transition: Transition): Change[] {
  const changes: Change[] = [];
  transition.plan.state.todos.forEach((todo, key) => {
    const old = transition.before.todos.get(key);
    if (old !== todo) changes.push(...todoChanges(transition, old, todo));
  });
  return changes;
}

function todoChanges({ facts }: Transition, old: Todo | undefined, todo: Todo): Change[] {
  const { id, bot, job, status, title } = todo;
  const about = { project: todo.project === INBOX ? undefined : todo.project, todo: id, bot };
  const by = facts.find((fact) => fact.kind === "todos-changed")?.by;
  const edited = TODO_FIELDS.filter((key) => JSON.stringify(old?.[key]) !== JSON.stringify(todo[key]));
  const changes: Change[] = [];
  if (!old) changes.push({ type: "todo_add", ...about, by, detail: title });
  else if (edited.length > 0) changes.push({ type: "todo_modify", ...about, by, detail: edited.join(", ") });
  if (status !== (old?.status ?? "open"))
    changes.push({ type: TODO_EVENTS[status], ...about, job: job ?? old?.job, by: job ? undefined : by });
  return changes;
}

function gateChanges({ before }: Transition, gate: Gate): Change[] {
  const old = before.gates.get(gate.id);
  const about = { project: gate.project, node: gate.node, job: gate.job, gate: gate.id };
  const voters = gate.approved_by.filter((by) => !old?.approved_by.includes(by) && by !== gate.answered_by);
  const changes = voters.map((by): Change => ({ type: "gate_vote", ...about, by }));
  if (!old) changes.unshift({ type: "gate_open", ...about, detail: gate.title });
  if (gate.status === "open") return changes;
  return [...changes, { type: GATE_EVENTS[gate.status], ...about, by: gate.answered_by, detail: gate.answer }];
}

function messageChanges({ before, plan, facts }: Transition): Change[] {
  const changes: Change[] = [];
  for (const [message, old] of before.messages) {
    const left = plan.state.messages.get(message);
    const wasSent = facts.some((fact) => fact.kind === "message-sent" && fact.id === message);
    if (!left) changes.push({ type: wasSent ? "message_send" : "message_drop", message, detail: old.channel });
    else if (old.claim && left.error && left.claim?.expires !== old.claim.expires)
      changes.push({ type: "message_fail", message, detail: left.error });
  }
  for (const [message, { gate, channel }] of plan.state.messages)
    if (!before.messages.has(message)) changes.push({ type: "message_queue", message, gate, detail: channel });
  return changes;
}

function aboutJob({ id, project, node, bot, schedule }: Job) {
  return { project, node, job: id, bot, schedule };
}

function jobEndings(transition: Transition, job: Job): Change[] {
  const old = transition.before.jobs.get(job.id);
  if (old && !isLive(old)) return [];
  const run = endedRun(transition, job);
  if (run) return [jobEnding(job, run.status, run.result?.cost)];
  if (job.status === "queued" || job.status === "running" || job.status === old?.status) return [];
  if (old) return [jobEnding(job, job.status)];
  // A sync child first shows when its parent's result lands.
  const opening = job.started ? "job_start" : "job_queue";
  return [{ type: opening, ...aboutJob(job), by: job.parent ?? job.by }, jobEnding(job, job.status, job.cost)];
}

function jobEnding(job: Job, status: RunStatus, cost?: Job["cost"]): Change {
  const result = job.exit_code === undefined ? job.outcome : `exit code ${job.exit_code}`;
  const detail = status === "completed" ? result : status === "waiting" ? job.waits_for : job.error;
  return { type: JOB_EVENTS[status], ...aboutJob(job), usd: cost?.usd, tokens: cost?.tokens, detail };
}

function jobBeginnings({ before, plan }: Transition, job: Job): Change[] {
  if (job.status !== "queued" && job.status !== "running") return [];
  const old = before.jobs.get(job.id);
  const changes: Change[] = [];
  const isClaimed = plan.claimed.includes(job.id);
  if (old?.status !== "queued" && (job.status === "queued" || isClaimed)) {
    const detail = job.attempt > 1 ? `attempt ${job.attempt}` : undefined;
    changes.push({ type: "job_queue", ...aboutJob(job), by: job.parent ?? job.by, detail });
  }
  if (job.woken && job.woken !== old?.woken) changes.push({ type: "job_dispatch", ...aboutJob(job) });
  if (isClaimed) changes.push({ type: "job_start", ...aboutJob(job), detail: job.run_url });
  return changes;
}
