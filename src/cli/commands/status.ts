import { byUrgency, type Stuck, todosForPeople, whatIsStuck } from "../../core/attention.ts";
import { addressOf } from "../../core/channels/address.ts";
import { todayOf } from "../../core/jobs/budget.ts";
import { workflowOf } from "../../core/projects/workflow-of.ts";
import { hasEnded, type Job, type Message, type Project, type State } from "../../core/records.ts";
import { briefSpend, describeSpend, dollars } from "../../core/spend.ts";
import { relativeTime, spanBetween } from "../../core/time-span.ts";
import { titleOf } from "../../core/title.ts";
import { projectNamed } from "../../engine/operations/look-up.ts";
import type { ScheduleView } from "../../engine/operations/schedules.ts";
import { gateView, jobView, projectView } from "../../engine/views.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { archivedProject } from "../archived-project.ts";
import { localFlag, type Run } from "../command.ts";
import { describeGates } from "../describe/gates.ts";
import { commandLine, whatToDoNext } from "../describe/next-commands.ts";
import { countTodos, todoTally } from "../describe/todos.ts";
import { describeWay, wayAtAGlance } from "../describe/way.ts";
import { openCopy } from "../open/copy.ts";
import { columns, section } from "../print.ts";

// These keep it to one screen, however much there is. The JSON has everything.
const GATES_SHOWN = 3;
const ROWS_SHOWN = 4;
const FEW_SHOWN = 3;

export const status: Run = async (invocation) => {
  const { checkout, snapshot, source } = await openCopy(invocation);
  const [name] = invocation.args;
  const project =
    name === undefined
      ? undefined
      : ((await archivedProject(checkout, snapshot, name)) ?? projectNamed(snapshot, name));
  const now = new Date().toISOString();
  const flags = localFlag(invocation);
  const { settings, workflows } = snapshot.definitions;

  const state = project ? narrowed(snapshot.state, project) : snapshot.state;
  const [gates, jobs, projects] = [[...state.gates.values()], [...state.jobs.values()], [...state.projects.values()]];
  const isOwn = (id?: string) => !project || id === project.id;
  const schedules = project ? [] : await schedulesOf(snapshot, now);
  const stuck = whatIsStuck({ ...snapshot, schedules }, now).filter(
    (each) => each.kind === "squad" || isOwn(each.project),
  );
  const yours = todosForPeople(snapshot.state).filter((todo) => isOwn(todo.project));
  const messages = project ? [] : [...state.messages.values()];
  const todos = countTodos(state, project?.id);
  const today = todayOf({ control: state.control, now });
  const budget = settings.limits.usdPerDay + today.extra_usd;

  const asked = [
    await describeGates(gates.slice(0, GATES_SHOWN), checkout, snapshot),
    ...yours.slice(0, FEW_SHOWN).map(({ id, title }) => `${id}: ${titleOf(title, 70)}`),
    more(Math.max(0, gates.length - GATES_SHOWN) + Math.max(0, yours.length - FEW_SHOWN), "todo list --for human"),
  ];
  const moving = jobs.filter((job) => !stuck.some(({ kind, id }) => kind === "job" && id === job.id));
  const text = [
    ...(project ? [headline(project, snapshot)] : []),
    ...(state.control.paused ? ["The squad is paused."] : []),
    ...section("Needs you", asked.filter(Boolean).join("\n")),
    ...section("Running", runningRows(moving, now)),
    ...section("Stuck", stuckRows(stuck, flags)),
    ...section("Outbox", outboxRows(messages, snapshot)),
    ...(project
      ? section(`Workflow ${project.workflow}`, describeWay(project, workflowOf({ workflows }, project)))
      : section("Projects", projectRows(projects, snapshot))),
    ...section("Schedules", comingRows(schedules, now)),
    ...section("Todos", todoTally(todos)),
    ...(projects.length === 0 ? ["There is no project yet."] : []),
    `Spent today: ${describeSpend(today.cost)}${today.cost.unpriced > 0 ? ", against a limit" : ""} of ${dollars(budget)}. Read from ${source}.`,
  ];
  return {
    text: text.join("\n\n"),
    data: {
      source,
      paused: state.control.paused,
      today: today.cost,
      ...(project ? { project: projectView(project) } : { projects: projects.map(projectView), schedules }),
      todo_counts: todos,
      gates: gates.map(gateView),
      jobs: jobs.map(jobView),
      messages,
      stuck: stuck.map(({ remedy, ...keys }) => ({ ...keys, command: remedy && commandLine(remedy, flags) })),
    },
    findings: snapshot.problems,
    suggested: whatToDoNext({ ...snapshot, state }, stuck, flags),
  };
};

/** Schedules need hashing, which a repository with none should not wait to load. */
async function schedulesOf(snapshot: Snapshot, now: string): Promise<ScheduleView[]> {
  if (snapshot.definitions.settings.schedules.length + snapshot.state.schedules.size === 0) return [];
  return (await import("../../engine/operations/schedules.ts")).listSchedules(snapshot, now);
}

/** A gate on the whole squad holds this project up too. */
function narrowed(state: State, project: Project): State {
  const own = <T extends { project?: string }>(records: ReadonlyMap<string, T>, unowned?: string) =>
    new Map([...records].filter(([, record]) => (record.project ?? unowned) === project.id));
  const [jobs, gates, todos] = [own(state.jobs), own(state.gates, project.id), own(state.todos)];
  return { ...state, projects: new Map([[project.id, project]]), jobs, gates, todos };
}

function headline({ id, title, status, progress }: Project, { definitions }: Snapshot): string {
  const budget = dollars(definitions.settings.limits.usdPerProject + progress.extra_usd);
  return `${id}: ${titleOf(title)}\nIt is ${status}, and has cost ${describeSpend(progress.cost)} of ${budget}.`;
}

function more(count: number, command: string): string {
  return count > 0 ? `and ${count} more: forgeline ${command}` : "";
}

function capped<T>(items: T[], most: number, command: string, row: (item: T) => string[]): string {
  return [columns(items.slice(0, most).map(row)), more(items.length - most, command)].filter(Boolean).join("\n");
}

function runningRows(jobs: Job[], now: string): string {
  const isRunning = ({ status }: Job) => Number(status === "running");
  const sorted = jobs.toSorted((a, b) => isRunning(b) - isRunning(a));
  return capped(sorted, ROWS_SHOWN, "job list", ({ id, bot, status, waits_for, started, queued, run_url }) => [
    id,
    bot ?? "command",
    waits_for
      ? `waits for a ${waits_for}`
      : `${status} for ${spanBetween(status === "running" ? (started ?? queued) : queued, now)}`,
    status === "running" ? (run_url ?? "") : "",
  ]);
}

function outboxRows(messages: Message[], { definitions }: Snapshot): string {
  return capped(messages, FEW_SHOWN, "status --json", (message) => [
    addressOf(definitions.settings, message),
    titleOf(message.title, 40),
    titleOf(message.claim ? "being sent" : (message.error ?? "waits for a runner that can send it"), 80),
  ]);
}

function stuckRows(stuck: Stuck[], flags: string): string {
  return capped(stuck, FEW_SHOWN, "board", ({ id, why, remedy }) => [
    `${id}: ${titleOf(why.replace(/\s+/g, " "), 160)}${remedy ? `\n  ${commandLine(remedy, flags)}` : ""}`,
  ]);
}

function comingRows(schedules: ScheduleView[], now: string): string {
  const coming = schedules.flatMap(({ next, ...keys }) => (next ? [{ ...keys, next }] : []));
  coming.sort((a, b) => Date.parse(a.next) - Date.parse(b.next));
  return capped(coming, FEW_SHOWN, "schedule list", ({ id, next, due, running, result, missed }) => [
    id,
    `${due ? "due" : "next"} ${relativeTime(next, now)}`,
    [running ? "running" : result && `last: ${result}`, missed > 0 && `${missed} missed`].filter(Boolean).join(", "),
  ]);
}

/** The live projects, and as many of the last finished ones as leave the list short. */
function projectRows(projects: Project[], { definitions }: Snapshot): string {
  const live = projects.filter((project) => !hasEnded(project)).length;
  const shown = projects.toSorted(byUrgency).slice(0, Math.max(live, FEW_SHOWN));
  return capped(shown, ROWS_SHOWN + 1, "project list", (project) => [
    project.id,
    project.mode && project.status === "active" ? "step mode" : project.status,
    hasEnded(project) ? "" : `${wayAtAGlance(project, workflowOf(definitions, project))} ${project.phase}`,
    briefSpend(project.progress.cost),
    titleOf(project.title, 40),
  ]);
}
