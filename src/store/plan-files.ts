import type { FileChange } from "../core/git-terms.ts";
import { archiveFile, CONTROL_FILE, progressFile, projectFile, recordFile, todoFile } from "../core/layout.ts";
import type { Plan } from "../core/plan.ts";
import {
  type Gate,
  type Job,
  type Message,
  type Notice,
  PRIORITIES,
  type Project,
  type ScheduleRecord,
  TODO_SYMBOLS,
  type Todo,
  type TodoStatus,
} from "../core/records.ts";
import type { Snapshot } from "./snapshot.ts";
import { Unwritable } from "./unwritable.ts";

/** A record as its file has it. */
interface Form {
  keys: Record<string, unknown>;
  body: string;
  /** People write the body too, so the reader looks for a merge conflict in it. */
  isPeoples?: boolean;
  /** A key that is not worth setting the record aside for, if it alone changes and the file cannot take it. */
  spare?: string;
  /** Those of the edits that the file has its own way of writing. */
  spell?(edits: Form["keys"], original: Buffer): Form["keys"];
}

interface Rewrite {
  from: string;
  to: string;
  /** Without it, every key is written. */
  before?: Form;
  after: Form;
}

const PROGRESS_BODY = "Forgeline's account of this project. To steer the project, edit `project.md`.";
const SCHEDULE_BODY = "Where this schedule stands. To change it, edit `forgeline.yml`.";
const CONTROL_BODY = "What holds for the whole squad. Set `paused: true` to stop all new jobs.";

/** The files that a plan changes, by their path in the state folder. A rewrite touches only the keys that differ. */
export async function planFiles(snapshot: Snapshot, plan: Plan): Promise<Map<string, FileChange>> {
  const changes = new Map(plan.files);
  const rewrites = listRewrites(snapshot, plan).filter(
    ({ from, to, before, after }) => from !== to || before?.body !== after.body || !isSame(before.keys, after.keys),
  );
  for (const table of ["notices", "messages", "schedules"] as const) {
    for (const id of snapshot.state[table].keys()) {
      if (!plan.state[table].has(id)) changes.set(recordFile(table, id), null);
    }
  }
  if (rewrites.length === 0) return changes;

  const [originals, { editDocument, writeDocument }, { fitRecord, withConflictsQuoted }] = await Promise.all([
    snapshot.readState(rewrites.map(({ from }) => from)),
    import("../files/edit-document.ts"),
    import("../files/fit-record.ts"),
  ]);
  for (const { from, to, before, after } of rewrites) {
    const original = originals.get(from);
    if (original && from !== to) changes.set(from, null);
    const write = () => {
      if (!original || (before?.body ?? after.body) !== after.body) {
        const whole = { keys: after.keys, body: after.isPeoples ? withConflictsQuoted(after.body) : after.body };
        return fitRecord(whole, ({ keys, body = "" }) => writeDocument(keys, body));
      }
      const edits = differences(before?.keys ?? {}, after.keys);
      if (after.spell) Object.assign(edits, after.spell(edits, original));
      return fitRecord({ keys: edits }, ({ keys }) => editDocument(original, keys));
    };
    try {
      const { text, overflow } = write();
      changes.set(to, { text });
      for (const [path, text] of overflow) changes.set(path, { text });
    } catch (error) {
      const keys = Object.keys(differences(before?.keys ?? {}, after.keys));
      if (keys.join() !== after.spare) throw new Unwritable(from, error);
    }
  }
  return changes;
}

function listRewrites({ state: before }: Snapshot, { state: after, finished, story }: Plan): Rewrite[] {
  const rewrites: Rewrite[] = [];
  const add = <T>(from: string, form: (record: T) => Form, old: T | undefined, now: T, to = from) => {
    if (from !== to || !isSame(old, now)) rewrites.push({ from, to, before: old && form(old), after: form(now) });
  };

  // The first commit writes the control file whole, since it carries the format's version.
  const control = before.files.has(CONTROL_FILE) || story.length === 0 ? before.control : undefined;
  add(CONTROL_FILE, (keys) => plain(keys, CONTROL_BODY), control, after.control);

  for (const project of after.projects.values()) {
    const old = before.projects.get(project.id);
    if (project.progress.trail.length === 0) continue;
    const wasStarted = old !== undefined && old.progress.trail.length > 0;
    add(
      progressFile(project.id),
      (keys) => plain(keys, PROGRESS_BODY),
      wasStarted ? old.progress : undefined,
      project.progress,
    );
    // A file that a person committed gets its phase and status, even where they are what it implied.
    const implied = old && !wasStarted ? { ...old, phase: "", status: undefined } : old;
    add(projectFile(project.id), projectForm, implied, project);
  }

  for (const [key, todo] of after.todos) {
    const old = before.todos.get(key);
    if (todo !== old) add(todoFile(key), todoForm, old, todo);
  }
  for (const [id, record] of after.schedules) {
    const old = before.schedules.get(id);
    if (record !== old) add(recordFile("schedules", id), scheduleForm, old, record);
  }
  for (const job of after.jobs.values()) add(recordFile("jobs", job.id), jobForm, before.jobs.get(job.id), job);
  for (const gate of after.gates.values()) add(recordFile("gates", gate.id), gateForm, before.gates.get(gate.id), gate);
  for (const table of ["notices", "messages"] as const) {
    for (const [id, owed] of after[table]) add(recordFile(table, id), textForm, before[table].get(id), owed);
  }
  for (const job of finished.jobs) {
    const to = archiveFile(job.ended ?? job.queued, "jobs", `${job.id}.md`);
    add(recordFile("jobs", job.id), jobForm, before.jobs.get(job.id), job, to);
  }
  for (const gate of finished.gates) {
    const to = archiveFile(gate.ended ?? gate.created, "gates", `${gate.id}.md`);
    add(recordFile("gates", gate.id), gateForm, before.gates.get(gate.id), gate, to);
  }
  return rewrites;
}

function projectForm({
  title,
  workflow,
  mode,
  phase,
  status,
  started_by,
  bot,
  goal,
}: Omit<Project, "status"> & { status?: string }): Form {
  return { keys: { title, workflow, mode, phase, status, started_by, bot }, body: goal, isPeoples: true };
}

function todoForm({ id: _, project: __, body, ...keys }: Todo): Form {
  const form = plain({ ...keys, priority: PRIORITIES[keys.priority ?? -1] ?? keys.priority }, body);
  return {
    ...form,
    isPeoples: true,
    spare: "ended",
    spell: (edits, original) => (edits.status ? { status: statusAs(original, keys.status) } : {}),
  };
}

/** A file that has a symbol for its status keeps to symbols. */
function statusAs(original: Buffer, status: TodoStatus): string {
  const [, symbol, word] = /^\s*status\s*:\s*["']?(?:([⬜🟨✅🚫])\uFE0F? *)?(\w)?/imu.exec(original.toString()) ?? [];
  return symbol ? `${TODO_SYMBOLS[status]}${word ? ` ${status}` : ""}` : status;
}

function scheduleForm({ id: _, own, ...standing }: ScheduleRecord): Form {
  if (!own) return plain(standing, SCHEDULE_BODY);
  const { id: __, task, target, ...keys } = own;
  return plain({ ...keys, channel: target?.channel, channel_target: target?.to, ...standing }, task);
}

const jobForm = ({ id: _, result, ...keys }: Job) => plain(keys, result);
const gateForm = ({ id: _, summary, ...keys }: Gate) => plain(keys, summary);
const textForm = ({ id: _, text, ...keys }: Notice | Message) => plain(keys, text);

/** Keys whose absence reads as 0. For others, such as an exit code, 0 says something. */
const COUNTS = new Set([
  "serial",
  "attempts",
  "extra_usd",
  "last_command",
  "depth",
  "given",
  "wakes",
  "turns",
  "missed",
]);

/** Leaves out what is empty, which reads back as the same. */
function plain(record: object, body: string): Form {
  const keys: Form["keys"] = {};
  for (const [key, value] of Object.entries(record)) {
    const isEmpty =
      value === undefined || (value === 0 && COUNTS.has(key)) || (Array.isArray(value) && value.length === 0);
    if (!isEmpty) keys[key] = value;
  }
  return { keys, body };
}

function differences(before: Form["keys"], after: Form["keys"]): Form["keys"] {
  const changed = Object.keys({ ...before, ...after }).filter((key) => !isSame(before[key], after[key]));
  return Object.fromEntries(changed.map((key) => [key, after[key]]));
}

/** Of plain data, in which a key that is undefined is as good as none. Every tick asks this of every live record. */
function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false;
  const [left, right] = [a, b] as [Form["keys"], Form["keys"]];
  for (const key in left) if (!isSame(left[key], right[key])) return false;
  for (const key in right) if (left[key] === undefined && right[key] !== undefined) return false;
  return true;
}
