import { isOlder, MINUTE, WAKE_STALE_MS } from "./deadlines.ts";
import type { Definitions } from "./definitions.ts";
import { todayOf } from "./jobs/budget.ts";
import { type Job, lastMoved, type Project, type State, stopsSquad, type Todo, todoKey } from "./records.ts";
import { relativeTime, spanBetween } from "./time-span.ts";
import { byPriority, holdUps } from "./todos/todo-graph.ts";

/** Something that is not moving, and that no gate asks about. */
export interface Stuck {
  kind: "squad" | "project" | "job" | "todo" | "message" | "schedule";
  id: string;
  project?: string;
  why: string;
  /** The words after `forgeline` that would move it. With none, it moves by itself in time. */
  remedy?: string[];
}

interface Sources {
  state: State;
  definitions: Definitions;
  schedules: { id: string; next?: string }[];
}

/** The sweep is hourly, and GitHub may start it late or drop one. */
const OVERDUE_MS = 180 * MINUTE;

export function whatIsStuck(sources: Sources, now: string): Stuck[] {
  const { control, broken, jobs, todos, gates } = sources.state;
  const stuck: Stuck[] = [];
  if (todayOf({ control, now }).declined)
    stuck.push({ kind: "squad", id: "squad", why: "Today's budget is used up. Work goes on after midnight UTC." });
  for (const id of broken) {
    const kind = id.includes("/") ? "todo" : "project";
    stuck.push({ kind, id, project: id.split("/")[0], why: "Its file has an error.", remedy: ["validate"] });
  }
  const isMoving = [...jobs.values()].some(({ claim }) => claim && claim.expires > now);
  for (const job of jobs.values()) {
    const trouble = troubleOf(job, sources, { now, isMoving });
    if (trouble) stuck.push({ kind: "job", id: job.id, project: job.project, ...trouble });
  }
  for (const { id, next } of control.paused ? [] : sources.schedules) {
    if (!next || !isOlder(next, OVERDUE_MS, now)) continue;
    const why = `It came due ${relativeTime(next, now)}, and no tick has started it. Is the Forgeline workflow enabled?`;
    stuck.push({ kind: "schedule", id, why, remedy: ["run"] });
  }
  for (const { id, channel, error, held_by, created } of sources.state.messages.values()) {
    if (held_by || !(error || isOlder(created, WAKE_STALE_MS, now))) continue;
    const why = `It has not reached ${channel} in ${spanBetween(created, now)}. ${error ?? ""}`.trim();
    stuck.push({ kind: "message", id, why });
  }
  const asked = new Set([...gates.values()].flatMap((gate) => gate.todos));
  for (const todo of todos.values()) {
    if (todo.status !== "blocked" || asked.has(todoKey(todo))) continue;
    if (sources.state.projects.get(todo.project)?.status === "cancelled") continue;
    const [id, why] = [todoKey(todo), todo.setback ?? "It is marked as blocked."];
    stuck.push({ kind: "todo", id, project: todo.project, why, remedy: ["todo", "set", id, "open"] });
  }
  return stuck;
}

function troubleOf(
  job: Job,
  { state, definitions }: Sources,
  { now, isMoving }: { now: string; isMoving: boolean },
): Pick<Stuck, "why" | "remedy"> | undefined {
  if (job.claim && job.claim.expires <= now)
    return {
      why: `Its runner has gone silent, and its time ran out ${relativeTime(job.claim.expires, now)}.`,
      remedy: ["run"],
    };
  if (job.status !== "queued") return undefined;
  if (job.bot && !definitions.bots.has(job.bot)) return { why: `There is no bot "${job.bot}".`, remedy: ["validate"] };
  const project = state.projects.get(job.project ?? "");
  if (job.not_before && job.not_before > now) {
    const setback = state.todos.get(job.todos[0] ?? "")?.setback ?? (job.visit ? project?.progress.setback : undefined);
    return { why: `Attempt ${job.attempt} starts ${relativeTime(job.not_before, now)}. ${setback ?? ""}`.trim() };
  }
  const isHeld =
    state.control.paused ||
    todayOf({ control: state.control, now }).declined ||
    project?.status === "paused" ||
    state.broken.has(job.project ?? "") ||
    [...state.gates.values()].some((gate) => (gate.project ? gate.project === job.project : stopsSquad(gate)));
  const due = job.not_before ?? job.queued;
  if (isHeld || isMoving || !isOlder(due, WAKE_STALE_MS, now)) return undefined;
  return { why: `No runner has taken it in ${spanBetween(due, now)}.`, remedy: ["run"] };
}

/** The todos that a person can start on or has started, most pressing first. */
export function todosForPeople(state: State): Todo[] {
  const waitsFor = holdUps(state);
  return [...state.todos.values()]
    .filter((todo) => todo.for && (todo.status === "open" || todo.status === "doing") && waitsFor(todo).length === 0)
    .filter((todo) => state.projects.get(todo.project)?.status !== "cancelled")
    .sort(byPriority);
}

const URGENCY: Record<Project["status"], number> = {
  blocked: 0,
  waiting: 1,
  active: 2,
  paused: 3,
  done: 4,
  cancelled: 4,
};

/** What needs a person first, and among equals the one that moved last. */
export function byUrgency(a: Project, b: Project): number {
  return URGENCY[a.status] - URGENCY[b.status] || (lastMoved(a) < lastMoved(b) ? 1 : -1);
}
