import type { Stuck } from "../core/attention.ts";
import { INBOX } from "../core/layout.ts";
import { indent } from "../core/plain-text.ts";
import { type Gate, hasEnded, type Job, type Project, type State } from "../core/records.ts";
import { describeSpend } from "../core/spend.ts";
import { titleOf } from "../core/title.ts";
import { holdUps } from "../core/todos/todo-graph.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { columns, shellWord } from "./print.ts";

export function projectRows(projects: Project[]): string {
  return columns(
    projects.map(({ id, status, phase, title, progress }) => [
      id,
      status,
      phase,
      describeSpend(progress.cost),
      titleOf(title, 60),
    ]),
  );
}

export function jobRows(jobs: Job[]): string {
  const detail = ({ status, cost, error, not_before, run_url, result }: Job) => {
    if (status === "queued") return not_before ? `not before ${not_before}` : "";
    return status === "running" ? (run_url ?? "") : `${describeSpend(cost)}  ${titleOf(error ?? result, 60)}`;
  };
  return columns(jobs.map((job) => [job.id, job.status, job.bot ?? "command", detail(job)]));
}

export function commandLine(words: string[], flags: string): string {
  return `forgeline ${words.map(shellWord).join(" ")}${flags}`;
}

/** The ways to answer a gate from a terminal. A pull request on GitHub is merged there. */
export function gateCommands({ id, offer, url, reason }: Gate, flags: string): string[] {
  const approve = `forgeline approve ${shellWord(id)}${reason === "question" ? ' "your answer"' : ""}${flags}`;
  const changes = `forgeline changes ${shellWord(id)} "what to change"${flags}`;
  if (offer && url) return [changes];
  return reason === "approval" ? [approve, changes] : [approve];
}

/** Whether the repository has yet to be set up. */
export function isNew({ state, definitions }: Snapshot): boolean {
  return definitions.workflows.size === 0 && !hasRuns(state);
}

/** As `nextCommands`, for a state that no tick may have seen: it can hold new todos, and things that are stuck. */
export function whatToDoNext(snapshot: Snapshot, stuck: Stuck[], flags: string): string[] {
  if (isNew(snapshot)) return ["forgeline init"];
  const { state } = snapshot;
  const usual = nextCommands(state, flags);
  if (state.control.paused || state.gates.size > 0) return usual;
  const remedy = stuck.find((each) => each.remedy)?.remedy;
  const waitsFor = holdUps(state);
  const hasNewTodo =
    state.jobs.size === 0 &&
    [...state.todos.values()].some(
      (todo) => todo.project === INBOX && todo.status === "open" && !todo.for && waitsFor(todo).length === 0,
    );
  const next = hasNewTodo ? [commandLine(["run"], flags)] : usual;
  return remedy ? [...new Set([commandLine(remedy, flags), ...next])] : next;
}

/** The commands that would move things along, the most pressing first. */
export function nextCommands({ control, gates, jobs, projects }: State, flags: string): string[] {
  if (control.paused) return [`forgeline resume${flags}`];
  const [gate] = gates.values();
  if (gate) return gateCommands(gate, flags);
  const live = [...projects.values()].filter((project) => !hasEnded(project));
  if ([...jobs.values()].some(({ status }) => status === "running")) return [`forgeline status --fetch${flags}`];
  if (jobs.size > 0 && live.length === 0) return [`forgeline run${flags}`];
  const going = live.filter(({ status }) => status !== "paused");
  if (going.some(({ mode }) => !mode) || (going.length > 0 && jobs.size > 0)) return [`forgeline run${flags}`];
  if (going[0]) return [commandLine(["flow", "run", going[0].id], flags)];
  if (live[0]) return [`forgeline project resume ${shellWord(live[0].id)}${flags}`];
  return [`forgeline project new "your goal"${flags}`];
}

function hasRuns({ projects }: State): boolean {
  return [...projects.values()].some((project) => project.mode === "step" && !hasEnded(project));
}

export function section(heading: string, body: string): string[] {
  return body ? [`${heading}\n${indent(body, 2)}`] : [];
}
