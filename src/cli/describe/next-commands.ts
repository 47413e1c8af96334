import type { Stuck } from "../../core/attention.ts";
import { INBOX } from "../../core/layout.ts";
import { type Gate, hasEnded, type State } from "../../core/records.ts";
import { shellWord } from "../../core/shell-word.ts";
import { holdUps } from "../../core/todos/todo-graph.ts";
import type { Snapshot } from "../../store/snapshot.ts";

export function commandLine(words: string[], flags: string): string {
  return `forgeline ${words.map(shellWord).join(" ")}${flags}`;
}

/** The ways to answer a gate from a terminal. A pull request on GitHub is merged there. */
export function gateCommands(gate: Gate, flags: string): string[] {
  const { id, offer, url, reason } = gate;
  const approve = approveCommand(gate, flags);
  const changes = `forgeline changes ${shellWord(id)} "what to change"${flags}`;
  if (offer && url) return [changes];
  return reason === "approval" ? [approve, changes] : [approve];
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
    state.todos
      .values()
      .some((todo) => todo.project === INBOX && todo.status === "open" && !todo.for && waitsFor(todo).length === 0);
  const next = hasNewTodo ? [commandLine(["run"], flags)] : usual;
  return remedy ? [...new Set([commandLine(remedy, flags), ...next])] : next;
}

/** The commands that would move things along, the most pressing first. */
export function nextCommands({ control, gates, jobs, projects }: State, flags: string): string[] {
  if (control.paused) return [`forgeline resume${flags}`];
  const [gate] = gates.values();
  if (gate) return gateCommands(gate, flags);
  const live = [...projects.values()].filter((project) => !hasEnded(project));
  if (jobs.values().some(({ status }) => status === "running")) return [`forgeline status --fetch${flags}`];
  if (jobs.size > 0 && live.length === 0) return [`forgeline run${flags}`];
  const going = live.filter(({ status }) => status !== "paused");
  if (going.some(({ mode }) => !mode) || (going.length > 0 && jobs.size > 0)) return [`forgeline run${flags}`];
  if (going[0]) return [commandLine(["flow", "run", going[0].id], flags)];
  if (live[0]) return [`forgeline project resume ${shellWord(live[0].id)}${flags}`];
  return [`forgeline project new "your goal"${flags}`];
}

/** Whether the repository has yet to be set up. */
export function isNew({ state, definitions }: Snapshot): boolean {
  return definitions.workflows.size === 0 && !hasRuns(state);
}

function hasRuns({ projects }: State): boolean {
  return projects.values().some((project) => project.mode === "step" && !hasEnded(project));
}

export function approveCommand({ id, reason }: Gate, flags: string): string {
  return `forgeline approve ${shellWord(id)}${reason === "question" ? ' "your answer"' : ""}${flags}`;
}
