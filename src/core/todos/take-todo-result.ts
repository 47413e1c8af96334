import { type Draft, gatesOf, say } from "../draft.ts";
import { blockProject, openGate } from "../gates/open-gate.ts";
import { afterFailure } from "../jobs/after-failure.ts";
import { deliver } from "../projects/deliver.ts";
import { recordResult } from "../projects/move-project.ts";
import { type Job, type Todo, todoKey } from "../records.ts";
import { titleOf } from "../title.ts";
import { putTodo } from "./change-todos.ts";
import { startRouting, startTodo } from "./dispatch-todos.ts";
import { startStep } from "./work-through.ts";

const MOST_RESULT = 2000;

export function takeTodoResult(draft: Draft, job: Job): void {
  const found = draft.todos.get(job.todos[0] ?? "");
  if (!found) return;
  const project = job.cause === "step" ? draft.projects.get(found.project) : undefined;
  const todo = project ? found : putTodo(draft, found, { branch: job.work });
  const name = `"${titleOf(todo.title, 60)}"`;

  if (job.status === "completed" && job.outcome !== "blocked") {
    const delivery = project ? undefined : deliver(draft, job, `${todo.title}\n\n${todo.body}`);
    const result = project ? job.result.slice(0, MOST_RESULT) : job.result;
    putTodo(draft, todo, {
      status: "done",
      result,
      report: job.report,
      delivery,
      ended: draft.now,
      attempts: 0,
      setback: undefined,
      advice: undefined,
      branch: undefined,
    });
    const sofar = project?.progress.trail.at(-1)?.result;
    if (project)
      recordResult(
        project,
        job.bot ?? "",
        `${sofar ?? ""}\n- ${todo.title}: ${titleOf(result.replace(/\s+/g, " "), 400)}`.slice(-3 * MOST_RESULT),
      );
    return;
  }

  const summary = job.result.slice(0, 4 * MOST_RESULT);
  const blocked = {
    kind: "stop",
    attempts: todo.attempts,
    error: `It was blocked: ${summary}`,
    title: `Blocked on ${name}`,
    summary,
  } as const;
  const sequel = job.status === "completed" ? blocked : afterFailure(draft, job, name);
  const failed = putTodo(draft, todo, {
    status: sequel.kind === "retry" ? "open" : "blocked",
    attempts: sequel.attempts,
    setback: sequel.error,
  });
  if (sequel.kind === "retry") {
    if (job.retry_at && project) startStep(draft, project, failed, { bot: job.bot, not_before: job.retry_at });
    else if (job.retry_at) startTodo(draft, failed, job.retry_at);
  } else if (!project) escalate(draft, [failed], sequel);
  else if (!gatesOf(draft, project).some(({ reason }) => reason === "blocked")) blockProject(draft, project, sequel);
}

/** The bots that Task Runner chose have landed with its result. A todo that it left without one has used an attempt. */
export function takeRouteResult(draft: Draft, job: Job): void {
  const todos = job.todos.flatMap((key) => draft.todos.get(key) ?? []).filter(({ status }) => status === "open");
  for (const todo of todos) if (todo.bot || todo.for) putTodo(draft, todo, { attempts: 0 });
  const left = todos.filter((todo) => !todo.bot && !todo.for);
  if (left.length === 0) return;

  const unrouted = {
    ...job,
    fault: job.outcome === "blocked" ? "stuck" : "error",
    error: `No bot was chosen. ${job.result}`,
  } as const;
  const sequel = afterFailure(draft, job.status === "completed" ? unrouted : job, "Routing");
  const after = left.map((todo) =>
    putTodo(draft, todo, { attempts: sequel.attempts, status: sequel.kind === "retry" ? "open" : "blocked" }),
  );
  if (sequel.kind === "retry" && job.retry_at) startRouting(draft, after.map(todoKey), job.retry_at);
  if (sequel.kind === "stop")
    escalate(draft, after, {
      ...sequel,
      summary: `${sequel.summary}\n\nGive each todo a \`bot\`, or approve to route again.`,
    });
}

function escalate(draft: Draft, todos: Todo[], { title, summary }: { title: string; summary: string }): void {
  for (const { id } of todos) say(draft, `todo ${id}`, "blocked");
  const list = todos.map(({ id, title }) => `- \`${id}\`: ${titleOf(title)}`).join("\n");
  openGate(draft, undefined, { reason: "todo", title, summary: `${summary}\n\n${list}`, todos: todos.map(todoKey) });
}
