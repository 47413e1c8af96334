import * as v from "valibot";
import {
  type Control,
  GATE_REASONS,
  GATE_STATUSES,
  type Gate,
  JOB_CAUSES,
  JOB_FAULTS,
  JOB_STATUSES,
  type Job,
  type Message,
  type Notice,
  OUTCOMES,
  PRIORITIES,
  PROJECT_STATUSES,
  type Progress,
  TODO_STATUSES,
  TODO_SYMBOLS,
  WAITS,
} from "../core/records.ts";
import { CHANNELS } from "../core/target.ts";
import { amount, choice, count, flag, list, scalar, text, time } from "./scalars.ts";

type Keys<T, Elsewhere extends keyof T = never> = v.GenericSchema<unknown, Omit<T, Elsewhere>>;

const maybe = v.optional;
const zero = maybe(count, "0");
const many = <S extends v.GenericSchema>(item: S) => maybe(v.array(item), () => []);
const spend = maybe(v.object({ usd: maybe(amount, "0"), tokens: zero, unpriced: zero }), {});

const workBranch = v.pipe(text, v.startsWith("forgeline/", 'must start with "forgeline/".'));

const STATUS_WORDS: Record<string, string> = { canceled: "cancelled", "in progress": "active" };
const projectStatus = v.pipe(
  text,
  v.transform((typed) => STATUS_WORDS[typed.toLowerCase()] ?? typed),
  choice(PROJECT_STATUSES),
);

export const projectSchema = v.object({
  title: maybe(text),
  workflow: maybe(text),
  mode: maybe(choice(["step"])),
  phase: maybe(text),
  status: maybe(projectStatus),
  started_by: maybe(text),
  bot: maybe(text),
});

export const progressSchema = v.object({
  phase: maybe(text),
  status: maybe(projectStatus),
  request: maybe(text),
  chain: maybe(count),
  schedule: maybe(text),
  serial: zero,
  attempts: zero,
  setback: maybe(text),
  cost: spend,
  extra_usd: maybe(amount, "0"),
  extra_visits: many(text),
  branch: maybe(workBranch),
  pull: maybe(
    v.object({
      number: count,
      url: text,
      node: text,
      last_comment: zero,
      last_review: zero,
      ci_rounds: zero,
      ci_waived: maybe(text),
    }),
  ),
  planned: maybe(v.object({ blob: text, visit: count })),
  check: maybe(v.object({ command: text, exit_code: count, report: text, fingerprint: maybe(text), stale: flag })),
  home: maybe(v.object({ thread: count, told: maybe(text) })),
  threads: many(count),
  last_command: zero,
  last_answer: maybe(count),
  last_step: maybe(text),
  ended: maybe(time),
  reports: many(text),
  notes: many(v.object({ by: text, node: text, visit: count, text })),
  trail: many(
    v.object({
      node: text,
      at: time,
      by: maybe(text),
      result: maybe(text),
      branch: maybe(text),
      file: maybe(text),
      reset: maybe(flag),
      approved: maybe(flag),
      skipped: maybe(flag),
      repaired: maybe(flag),
      number: maybe(count),
      after: maybe(count),
    }),
  ),
}) satisfies Keys<Progress>;

const TODO_WORDS = new Map<string, string>([
  ...TODO_STATUSES.map((status) => [TODO_SYMBOLS[status], status] as const),
  ...Object.entries({ todo: "open", inprogress: "doing", completed: "done" }),
]);

/** A word, a symbol, or a symbol and its word. */
export const todoStatus = v.pipe(
  text,
  v.transform((typed) => {
    const [symbol = "", ...rest] = typed.replace(/[\s_-]|\uFE0F/g, "").toLowerCase();
    const meant = TODO_WORDS.get(symbol);
    const word = meant ? rest.join("") : symbol + rest.join("");
    const said = TODO_WORDS.get(word) ?? word;
    return meant && said && said !== meant ? typed : (meant ?? said);
  }),
  choice(TODO_STATUSES),
);

export const priority = scalar("urgent, high, medium, low, or a number, where the lowest goes first", (typed) => {
  const named = PRIORITIES.indexOf(typed.toLowerCase().replace("normal", "medium").replace("critical", "urgent"));
  return named >= 0 ? named : /^p?\d{1,6}$/i.test(typed) ? Number(typed.replace(/p/i, "")) : undefined;
});

export const todoSchema = v.object({
  title: maybe(text),
  status: maybe(todoStatus, "open"),
  bot: maybe(text),
  for: maybe(choice(["human"])),
  priority: maybe(priority),
  after: maybe(list, () => []),
  step: maybe(count),
  depth: zero,
  job: maybe(text),
  attempts: zero,
  setback: maybe(text),
  advice: maybe(text),
  branch: maybe(workBranch),
  delivery: maybe(text),
  result: maybe(text),
  report: maybe(text),
  ended: maybe(time),
});

export const controlSchema = v.object({
  format: maybe(count, "1"),
  paused: maybe(flag, "false"),
  serial: zero,
  last_command: zero,
  today: maybe(v.object({ day: text, cost: spend, extra_usd: maybe(amount, "0"), declined: maybe(flag, "false") })),
  adopted: many(text),
  requests: many(text),
}) satisfies Keys<Control>;

const holder = v.variant("kind", [
  v.object({ kind: v.literal("run"), id: count, attempt: count }),
  v.object({ kind: v.literal("process"), host: text, pid: count, born: maybe(text) }),
]);

const scheduled = { schedule: maybe(text), skill: maybe(text), inputs: maybe(v.array(text)), output: maybe(text) };

export const jobSchema = v.object({
  status: choice(JOB_STATUSES),
  bot: maybe(text),
  cause: choice(JOB_CAUSES),
  project: maybe(text),
  node: maybe(text),
  visit: maybe(count),
  todos: many(text),
  message: maybe(text),
  by: maybe(text),
  thread: maybe(count),
  comment: maybe(count),
  ...scheduled,
  target: maybe(v.object({ channel: choice(CHANNELS), to: maybe(text) })),
  choices: many(text),
  parent: maybe(text),
  ancestors: maybe(v.array(text)),
  depth: zero,
  spawns: maybe(count),
  allowance: maybe(amount),
  given: maybe(amount, "0"),
  waits_for: maybe(choice(WAITS)),
  waits: maybe(count),
  question: maybe(text),
  inbox: many(v.object({ kind: choice(["message", "question", "result"]), from: text, text })),
  transcript: maybe(text),
  delivery: maybe(text),
  attempt: maybe(count, "1"),
  queued: time,
  not_before: maybe(time),
  woken: maybe(time),
  wakes: zero,
  started: maybe(time),
  claim: maybe(v.object({ nonce: text, expires: time, usd: amount, holder })),
  run_url: maybe(text),
  traceparent: maybe(text),
  ended: maybe(time),
  model: maybe(text),
  definitions: maybe(text),
  outcome: maybe(choice(OUTCOMES)),
  branch: maybe(count),
  exit_code: maybe(count),
  owed: maybe(v.object({ usd: amount, tokens: zero, unpriced: zero })),
  report: maybe(text),
  work: maybe(text),
  fault: maybe(choice(JOB_FAULTS)),
  error: maybe(text),
  retry_at: maybe(time),
  cost: spend,
  turns: zero,
  steps: many(text),
}) satisfies Keys<Job, "id" | "result">;

const changedFile = v.object({ path: text, change: choice(["added", "modified", "deleted"]) });
const offer = v.variant("kind", [
  v.object({
    kind: v.literal("work"),
    branch: text,
    head: text,
    files: many(changedFile),
    more_files: zero,
    cautions: many(text),
    skips_ci: maybe(flag),
  }),
  v.object({ kind: v.literal("report"), branch: text, head: text, name: text, copy: text }),
]);

export const gateSchema = v.object({
  status: choice(GATE_STATUSES),
  reason: choice(GATE_REASONS),
  title: text,
  project: maybe(text),
  node: maybe(text),
  visit: maybe(count),
  job: maybe(text),
  todos: many(text),
  spawn: maybe(v.object({ bot: text, message: text, by: maybe(text), work: maybe(text), ...scheduled, depth: zero })),
  created: time,
  digest: text,
  marker: text,
  approvals: maybe(count, "1"),
  approved_by: many(text),
  reports: many(v.object({ name: text, copy: text, previous: maybe(text) })),
  offer: maybe(offer),
  acting: maybe(time),
  issue: maybe(count),
  pull: maybe(count),
  url: maybe(text),
  hinted: many(count),
  answered_by: maybe(text),
  answer: maybe(text),
  ended: maybe(time),
}) satisfies Keys<Gate, "id" | "summary">;

export const messageSchema = v.object({
  channel: choice(CHANNELS),
  to: maybe(text),
  title: maybe(text, ""),
  created: time,
  gate: maybe(text),
  attempts: zero,
  parts_sent: maybe(count),
  claim: maybe(v.object({ nonce: text, expires: time })),
  not_before: maybe(time),
  error: maybe(text),
  stopped: maybe(flag),
  held_by: maybe(text),
}) satisfies Keys<Message, "id" | "text">;

export const noticeSchema = v.object({
  thread: count,
  state: maybe(choice(["open", "closed"])),
  created: time,
  acting: maybe(time),
  updates: maybe(text),
  quotes: maybe(flag),
}) satisfies Keys<Notice, "id" | "text">;
