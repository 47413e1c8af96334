import { digest } from "../digest.ts";
import { blobAt, copyFile, type Draft, nextId, nodeOf, say } from "../draft.ts";
import { reportFile, shownFile } from "../layout.ts";
import { setStatus } from "../projects/move-project.ts";
import { type Gate, type Project, type ShownReport, todoKey, visitNumber } from "../records.ts";
import { retryTodos } from "../todos/change-todos.ts";
import { todosOf } from "../todos/todo-graph.ts";

interface Question {
  reason: Gate["reason"];
  title: string;
  summary: string;
  reports?: string[];
  job?: string;
  todos?: string[];
}

/** A gate on the project's current visit, or one that stands by itself. */
export function openGate(draft: Draft, project: Project | undefined, question: Question): Gate {
  const { reason, title, summary } = question;
  const id = nextId(draft, project, project && reason === "approval" ? project.phase : reason);
  const gate: Gate = {
    id,
    status: "open",
    reason,
    title,
    project: project?.id,
    node: project?.phase,
    visit: project && visitNumber(project.progress),
    job: question.job,
    todos: question.todos ?? [],
    created: draft.now,
    digest: digest(title, summary),
    marker: digest(id, draft.now, draft.runner.nonce),
    approvals: 1,
    approved_by: [],
    reports: project ? (question.reports ?? []).flatMap((name) => showReport(draft, project, name)) : [],
    hinted: [],
    summary,
  };
  draft.gates.set(id, gate);
  say(draft, project?.id, reason === "approval" ? `waiting at ${gate.node}` : `stopped at gate ${id}`);
  return gate;
}

export function blockProject(draft: Draft, project: Project, question: Omit<Question, "reason"> & Partial<Question>) {
  openGate(draft, project, { reason: "blocked", ...question });
  if (project.status !== "paused") setStatus(project, "blocked");
}

/** Lifts the bound that the gate reported, so that the project does not stop at once for the same reason. */
export function unblockProject(draft: Draft, project: Project, gate: Gate): void {
  const { progress } = project;
  progress.attempts = 0;
  retryTodos(draft, todosOf(draft.todos, project.id).map(todoKey), { by: gate.answered_by ?? "hand" });
  if (gate.reason === "project-budget") progress.extra_usd += draft.definitions.settings.limits.usdPerProject;
  if (gate.reason === "chain") progress.chain = 1;
  if (gate.reason === "visits" && nodeOf(draft, project)) progress.extra_visits.push(project.phase);
}

/** Keeps the report as it is now, since the next round shows what changed and no feature reads git history. */
function showReport(draft: Draft, project: Project, name: string): ShownReport[] {
  const { serial } = project.progress;
  const copy = shownFile(project.id, serial, name);
  if (!copyFile(draft, reportFile(project.id, name), copy)) return [];
  const earlier = Array.from({ length: serial - 1 }, (_, index) => shownFile(project.id, index + 1, name));
  return [{ name, copy, previous: earlier.findLast((path) => blobAt(draft, path)) }];
}
