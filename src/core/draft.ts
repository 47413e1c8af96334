import { blobId } from "./blob-id.ts";
import type { Definitions, WorkflowNode } from "./definitions.ts";
import type { FileChange } from "./git-terms.ts";
import type { Plan, Runner } from "./plan.ts";
import { workflowOf } from "./projects/workflow-of.ts";
import {
  type Control,
  type Gate,
  type Job,
  type Message,
  type Notice,
  type Project,
  type ScheduleRecord,
  type State,
  type Todo,
  todoIdOf,
} from "./records.ts";

export const SQUAD = "squad";

/** A plan in the making. The rules change it freely, since it shares nothing with the state that it came from. */
export interface Draft extends Omit<Plan, "state"> {
  readonly before: State;
  readonly definitions: Definitions;
  readonly runner: Runner;
  readonly now: string;
  readonly texts: ReadonlyMap<string, string>;
  control: Control;
  projects: Map<string, Project>;
  todos: Map<string, Todo>;
  jobs: Map<string, Job>;
  gates: Map<string, Gate>;
  notices: Map<string, Notice>;
  messages: Map<string, Message>;
  /** Like todos, these are many, so each is replaced and never changed in place. */
  schedules: Map<string, ScheduleRecord>;
  files: Map<string, FileChange>;
}

export function startDraft(before: State, given: Pick<Draft, "definitions" | "runner" | "now" | "texts">): Draft {
  const { definitions, runner, now, texts } = given;
  const copy = <T>(records: ReadonlyMap<string, T>) => new Map([...records].map(([id, record]) => [id, clone(record)]));
  return {
    before,
    definitions,
    runner,
    now,
    texts,
    control: clone(before.control),
    projects: copy(before.projects),
    todos: new Map(before.todos),
    jobs: copy(before.jobs),
    gates: copy(before.gates),
    notices: copy(before.notices),
    messages: copy(before.messages),
    schedules: new Map(before.schedules),
    finished: { jobs: [], gates: [] },
    files: new Map(),
    updates: [],
    story: [],
    scheduled: [],
    effects: [],
    claimed: [],
    unread: [],
  };
}

/** Records are plain data, for which this is several times faster than `structuredClone`. */
function clone<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(clone) as T;
  // The nodes of a run's own workflow, which no rule changes.
  if (value instanceof Map) return value;
  const copy = { ...value };
  for (const key in copy) copy[key] = clone(copy[key]);
  return copy;
}

export function finishDraft(draft: Draft): Plan {
  const { control, projects, todos, jobs, gates, notices, messages, schedules } = draft;
  const { finished, files, updates, story, scheduled, effects, claimed, unread } = draft;
  const state = { control, projects, todos, jobs, gates, notices, messages, schedules };
  return { state, finished, files, updates, story, scheduled, effects, claimed, unread };
}

export function say(draft: Draft, subject: string | undefined, text: string): void {
  draft.story.push({ subject: subject ?? SQUAD, text });
}

/** A file's blob as the plan leaves it. */
export function blobAt(draft: Draft, path: string): string | undefined {
  const change = draft.files.get(path);
  if (change === undefined) return draft.before.files.get(path);
  if (change === null) return undefined;
  return "blob" in change ? change.blob : blobId(change.text);
}

/** A file's text. Deciding reads no file, so one that is not at hand is asked for, and decided on afresh. */
export function textAt(draft: Draft, path: string): string | undefined {
  const change = draft.files.get(path);
  if (change && "text" in change) return change.text;
  const blob = blobAt(draft, path);
  if (blob && !draft.texts.has(blob)) draft.unread.push(blob);
  return draft.texts.get(blob ?? "");
}

/** Tells of a job under its project, its todo or its own name. */
export function tell(draft: Draft, job: Job, text: string): void {
  const todo = todoIdOf(job);
  if (job.visit !== undefined)
    say(draft, job.project, `${job.cause === "step" ? todo : job.cause === "repair" ? "repair" : job.node} ${text}`);
  else if (job.cause === "todo") say(draft, `todo ${todo}`, `job ${text}`);
  else say(draft, job.cause === "route" ? "todo routing" : job.id, `job ${text}`);
}

export function copyFile(draft: Draft, from: string, to: string): boolean {
  const blob = blobAt(draft, from);
  if (blob) draft.files.set(to, draft.files.get(from) ?? { blob });
  return blob !== undefined;
}

export function nodeOf(draft: Draft, project: Project, id = project.phase): WorkflowNode | undefined {
  return workflowOf(draft.definitions, project)?.nodes.get(id);
}

export function jobsOf(draft: Draft, project: Project): Job[] {
  return [...draft.jobs.values()].filter((job) => job.project === project.id && job.visit !== undefined);
}

export function gatesOf(draft: Draft, project: Project): Gate[] {
  return [...draft.gates.values()].filter((gate) => gate.project === project.id);
}

export function gateMarked(draft: Draft, marker: string): Gate | undefined {
  return [...draft.gates.values()].find((gate) => gate.marker === marker);
}

/** An id for a project's next job or gate, or the squad's. Ids sort in the order of the story. */
export function nextId(draft: Draft, project: Project | undefined, name: string): string {
  const counter = project?.progress ?? draft.control;
  for (;;) {
    const id = `${project?.id ?? SQUAD}-${++counter.serial}-${name}`;
    if (!draft.jobs.has(id) && !draft.gates.has(id)) return id;
  }
}

export function hasGate(draft: Draft, reason: Gate["reason"]): boolean {
  return [...draft.gates.values()].some((gate) => gate.reason === reason);
}
