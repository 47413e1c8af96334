import { basename } from "node:path/posix";
import * as v from "valibot";
import type { Bot, Settings, Skill } from "../core/definitions.ts";
import type { Parsed, Problem } from "../core/problem.ts";
import type { PlainWorkflow } from "../core/projects/workflow-of.ts";
import {
  type Control,
  FORMAT,
  type Gate,
  type Job,
  type Message,
  type Notice,
  type Progress,
  type ScheduleRecord,
  type Todo,
} from "../core/records.ts";
import { nearest } from "../core/suggest.ts";
import { titleOf } from "../core/title.ts";
import { readBot } from "./bot.ts";
import { check } from "./check.ts";
import { type Document, readDocument } from "./document.ts";
import * as schemas from "./record-schemas.ts";
import { quote } from "./scalars.ts";
import { readScheduleRecord } from "./schedule.ts";
import { readSettings } from "./settings.ts";
import { readSkill } from "./skill.ts";
import { readWorkflow } from "./workflow.ts";

/** What each kind of file holds, as plain JSON so that it can be cached. */
export interface Contents {
  settings: Settings;
  /** Its id, and its name if it gives none, are empty: they depend on the settings. */
  bot: Bot;
  skill: Skill;
  workflow: PlainWorkflow;
  project: v.InferOutput<typeof schemas.projectSchema> & { goal: string };
  progress: Progress;
  todo: Todo;
  control: Control;
  jobs: Job;
  gates: Gate;
  notices: Notice;
  messages: Message;
  schedules: ScheduleRecord;
}

export type FileKind = keyof Contents;

const READERS: { [K in FileKind]: (file: string, bytes: Uint8Array) => Parsed<Contents[K]> } = {
  settings: readSettings,
  bot: (file, bytes) => readBot(file, "", bytes),
  skill: readSkill,
  workflow(file, bytes) {
    const { value, problems } = readWorkflow(file, bytes);
    return { value: value && { ...value, nodes: [...value.nodes.values()] }, problems };
  },
  project: record(schemas.projectSchema, (goal) => ({ goal: goal.trim() }), false),
  todo: readTodo,
  progress: record(schemas.progressSchema, () => ({})),
  control: readControl,
  jobs: record(schemas.jobSchema, (result, id) => ({ id, result })),
  gates: record(schemas.gateSchema, (summary, id) => ({ id, summary })),
  notices: record(schemas.noticeSchema, (text, id) => ({ id, text })),
  schedules: readScheduleRecord,
  messages: record(schemas.messageSchema, (text, id) => ({ id, text })),
};

export function readFile<K extends FileKind>(kind: K, file: string, bytes: Uint8Array): Parsed<Contents[K]> {
  return READERS[kind](file, bytes);
}

/** A newer format may give the other keys another shape, so of that only the number is read. */
function readControl(file: string, bytes: Uint8Array): Parsed<Control> {
  const schema = schemas.controlSchema;
  const { format = FORMAT } = record(v.pick(schema, ["format"]), () => ({}))(file, bytes).value ?? {};
  if (format > FORMAT) return { value: { ...v.parse(schema, {}), format }, problems: [] };
  return record(schema, () => ({}))(file, bytes);
}

function readTodo(file: string, bytes: Uint8Array): Parsed<Todo> {
  const { value, problems } = record(schemas.todoSchema, (body, id) => ({ id, body }), false)(file, bytes);
  const project = file.split("/").at(-3) ?? "";
  return { value: value && { ...value, project, title: value.title ?? (titleOf(value.body) || value.id) }, problems };
}

/** The line of a front-matter key. */
export function lineOfKey(file: string, bytes: Uint8Array, key: string): number {
  return readDocument(file, bytes).value?.lineOf([key]) ?? 1;
}

/** Other keys are the user's own, but with `status` misspelt, work would start that was meant to be done or held. */
function misspeltStatus({ data, lineOf }: Document, file: string): Problem | undefined {
  const typed = "status" in data ? undefined : Object.keys(data).find((key) => nearest(key, ["status"]));
  if (!typed) return undefined;
  const message = `${quote(typed)} is not a known key. Did you mean "status"? If not, add a "status" too.`;
  return { file, line: lineOf([typed]), severity: "error", message };
}

/** `rest` gives what the record takes from its body and its file's name. */
function record<Keys extends object, Rest>(
  schema: v.GenericSchema<unknown, Keys>,
  rest: (body: string, id: string) => Rest,
  trustBody = true,
) {
  return (file: string, bytes: Uint8Array): Parsed<Keys & Rest> => {
    const document = readDocument(file, bytes, { trustBody });
    if (!document.value) return { problems: document.problems };
    const slip = !trustBody && misspeltStatus(document.value, file);
    const { value, problems } = check(schema, document.value, file);
    if (slip) return { problems: [slip, ...problems] };
    return { value: value && { ...value, ...rest(document.value.body, basename(file, ".md")) }, problems };
  };
}
