import { posix } from "node:path";
import * as v from "valibot";
import { PROJECT_EVENTS, type Workflow, type WorkflowNode } from "../core/definitions.ts";
import type { Parsed, Problem } from "../core/problem.ts";
import { nearest, suggest } from "../core/suggest.ts";
import { check, conclude, fields, MOST_PROBLEMS } from "./check.ts";
import { type Document, readYaml } from "./document.ts";
import type { NodeContext } from "./node-syntax.ts";
import { flag, list, quote, text } from "./scalars.ts";
import { defined, filledText } from "./shared-schemas.ts";
import type { Path } from "./syntax/yaml-data.ts";
import { reportsReadBy, reportsWrittenBy, targetsIn, unreachable } from "./workflow-graph.ts";
import { BRANCH_KEYS, kindOf, NODE_ENTRIES, nodeOf, SYNTAX, TARGET_KEYS } from "./workflow-node.ts";

export const MAX_NODES = 500;
const NODE_ID = /^[\p{L}\p{M}\p{N}_-]{1,60}$/u;
const NODE_KEYS = Object.keys(NODE_ENTRIES);
/** Without one of these, a node would seem to be a dead end, to have no way out of a loop, or to write no report. */
const SHAPING_KEYS = [...TARGET_KEYS, "branches", "terminal", "output"];

type Data = Record<string, unknown>;
const isData = (value: unknown): value is Data => typeof value === "object" && value !== null && !Array.isArray(value);

export const WORKFLOW_SCHEMA = v.object({
  name: v.optional(filledText),
  description: v.optional(text),
  version: v.optional(v.unknown()),
  bot: v.optional(filledText),
  on: v.optional(fields(Object.fromEntries(PROJECT_EVENTS.map((event) => [event, v.optional(list, [])])))),
  single: v.optional(flag),
  start: filledText,
  nodes: v.custom<Data>(isData, 'must be a map from each node\'s name to its keys, such as "plan: { task: ... }".'),
});

/** One reading of one file. Every check adds to `problems`, so that the user sees them all at once. */
interface Reading {
  file: string;
  document: Document;
  problems: Problem[];
}

function report({ file, document, problems }: Reading, severity: Problem["severity"], path: Path, message: string) {
  problems.push({ file, line: document.lineOf(path), severity, message });
}

export function workflowIdOf(file: string): string {
  return posix.basename(file).replace(/\.ya?ml$/i, "");
}

export function readWorkflow(file: string, bytes: Uint8Array): Parsed<Workflow> {
  const { value: document, problems: unreadable } = readYaml(file, bytes);
  if (!document) return { problems: unreadable };
  const { head, nodes, on, problems } = readWorkflowParts(file, document);
  const id = workflowIdOf(file);
  const description = head?.description?.trim();
  return conclude(
    head &&
      defined({ id, file, name: head.name ?? id, description, on, single: head.single, start: head.start, nodes }),
    problems,
  );
}

/** The parts that can be read, whatever is wrong with the others. */
export function readWorkflowParts(file: string, written: Document) {
  const problems: Problem[] = [];
  const data = checkKeys({ file, document: written, problems }, [], written.data, WORKFLOW_SCHEMA.entries);
  const reading = { file, document: { ...written, data }, problems };
  const { value: head, problems: found } = check(WORKFLOW_SCHEMA, reading.document, file);
  problems.push(...found);
  const events = v.parse(v.fallback(WORKFLOW_SCHEMA.entries.on, undefined), data.on);
  const on =
    events &&
    PROJECT_EVENTS.flatMap((event) =>
      (events[event] ?? []).map((workflow) => ({ event, workflow, line: written.lineOf(["on", event]) })),
    );
  const nodes = isData(data.nodes) ? readNodes(reading, data.nodes, head?.bot ?? "project-worker") : new Map();
  return { head, nodes, on, problems };
}

function readNodes(reading: Reading, typed: Data, bot: string): Workflow["nodes"] {
  const nodes = new Map<string, WorkflowNode>();
  // An object lists keys that look like numbers first, whatever their place in the file.
  const lineOf = (id: string) => reading.document.lineOf(["nodes", id]);
  const ids = Object.keys(typed).sort((a, b) => lineOf(a) - lineOf(b));
  if (ids.length > MAX_NODES) {
    const message = `There are ${ids.length} nodes, and the limit is ${MAX_NODES}. Split the workflow.`;
    report(reading, "error", ["nodes"], message);
    return nodes;
  }
  const meant = new Map<string, Data>();
  for (const id of ids) {
    const written = typed[id];
    const data = isData(written) ? checkNodeKeys(reading, ["nodes", id], written) : undefined;
    if (!data) refuser(reading, id)("task", 'must be a map of keys, such as "task" and "next".');
    const node = data && readNode(reading, id, data, bot);
    if (node) nodes.set(id, node);
    meant.set(id, data ?? {});
  }
  checkIds(reading, ids);
  checkGraph(reading, meant);
  checkReports(reading, meant);
  return nodes;
}

function refuser(reading: Reading, id: string): NodeContext["refuse"] {
  return (key, message) => report(reading, "error", ["nodes", id, key], `The node ${quote(id)} ${message}`);
}

function readNode(reading: Reading, id: string, data: Data, bot: string): WorkflowNode | undefined {
  const path = ["nodes", id];
  const kind = kindOf(data);
  const { schema } = SYNTAX[kind];
  const document = { ...reading.document, data: { nodes: { [id]: data } } };
  const { value, problems } = check(schema, document, reading.file, path);
  reading.problems.push(...problems);
  // The rules between a node's keys still hold, unless they are about a key that is wrong.
  const isKept = ([key, typed]: [string, unknown]) => SHAPING_KEYS.includes(key) || fits(schema.entries, key, typed);
  const rest = value ? undefined : v.safeParse(schema, Object.fromEntries(Object.entries(data).filter(isKept)));
  const typed = rest?.success ? rest.output : value;
  return typed && nodeOf(kind, typed, { id, line: document.lineOf(path), bot, refuse: refuser(reading, id) });
}

function checkNodeKeys(reading: Reading, path: Path, written: Data): Data {
  const kind = kindOf(withoutSlips(written, { ...NODE_ENTRIES, ...SYNTAX[kindOf(written)].schema.entries }));
  const { name: owner, schema, branch } = SYNTAX[kind];
  const data = checkKeys(reading, path, written, schema.entries, { keys: NODE_KEYS, owner });
  if (!branch || !Array.isArray(data.branches)) return data;
  const { entries } = branch;
  const elsewhere = { keys: BRANCH_KEYS, owner: `a branch of ${owner}` };
  const branches = data.branches.map((branch, index) =>
    isData(branch) ? checkKeys(reading, [...path, "branches", index], branch, entries, elsewhere) : branch,
  );
  return { ...data, branches };
}

/**
 * Another tool's keys are harmless, but a slip or a key in the wrong place means that something would not happen.
 * It gives the data as it was meant, so that a slip causes no other problem and hides none.
 */
function checkKeys(
  reading: Reading,
  path: Path,
  data: Data,
  entries: v.ObjectEntries,
  elsewhere?: { keys: string[]; owner: string },
): Data {
  const known = Object.keys(entries);
  for (const key of Object.keys(data).filter((name) => !known.includes(name))) {
    const meant = nearest(key, known) ?? nearest(key, elsewhere?.keys ?? []);
    const say = (severity: Problem["severity"], words: string) =>
      report(reading, severity, [...path, key], `${quote(key)} ${words}`);
    if (elsewhere?.keys.includes(key))
      say("error", `does not belong in ${elsewhere.owner}. Remove it, or give it a node of its own.`);
    else if (meant) say("error", `is not a known key. Did you mean "${meant}"?`);
    else say("warning", "is not a known key, and is ignored.");
  }
  return withoutSlips(data, entries, elsewhere?.keys);
}

/** Gives a misspelt key its right name, if that is not taken and its value fits there. `others` are no slips. */
function withoutSlips(data: Data, entries: v.ObjectEntries, others: string[] = []): Data {
  const rightName = (key: string) => {
    const meant = Object.hasOwn(entries, key) || others.includes(key) ? undefined : nearest(key, Object.keys(entries));
    return meant && !(meant in data) && fits(entries, meant, data[key]) ? meant : key;
  };
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [rightName(key), value]));
}

function fits(entries: v.ObjectEntries, key: string, value: unknown): boolean {
  return Object.hasOwn(entries, key) && v.is(entries[key] as v.GenericSchema, value);
}

function checkIds(reading: Reading, ids: string[]): void {
  const seen = new Map<string, string>();
  for (const id of ids) {
    const refuse = (words: string) => report(reading, "error", ["nodes", id], `The node's name ${quote(id)} ${words}`);
    const twin = seen.get(id.toLowerCase());
    if (!NODE_ID.test(id)) refuse('goes into file and branch names. Use up to 60 letters, digits, "_" and "-".');
    else if (twin) refuse(`differs from "${twin}" only in case, which some file systems ignore. Rename one.`);
    seen.set(id.toLowerCase(), id);
  }
}

function checkGraph(reading: Reading, written: Map<string, Data>): void {
  const ids = [...written.keys()];
  const targets = new Map([...written].map(([id, data]) => [id, targetsIn(data)]));
  const { start } = reading.document.data;
  const mentions = [...targets].flatMap(([id, own]) =>
    own.map(({ name, path }) => ({ name, path: ["nodes", id, ...path] })),
  );
  if (typeof start === "string") mentions.push({ name: start.trim(), path: ["start"] });
  // Each suggestion is held against every node, so none is made for a problem that will not be shown.
  const unknown = mentions.filter(({ name }) => !written.has(name)).slice(0, MOST_PROBLEMS + 1);
  for (const { name, path } of unknown) {
    report(reading, "error", path, `There is no node ${quote(name)}, or it is empty. ${suggest(name, ids)}`);
  }
  if (typeof start !== "string" || unknown.length > MOST_PROBLEMS) return;
  for (const id of unreachable(start.trim(), targets)) {
    report(
      reading,
      "warning",
      ["nodes", id],
      `Nothing leads from the start to the node ${quote(id)}. Link it, or remove it.`,
    );
  }
}

function checkReports(reading: Reading, nodes: Map<string, Data>): void {
  const outputs = reportsWrittenBy([...nodes.values()]);
  if (!outputs) return;
  const written = new Set(outputs);
  for (const [id, data] of nodes) {
    for (const { name, path } of reportsReadBy(data)) {
      if (reading.problems.length > MOST_PROBLEMS) return;
      if (written.has(name)) continue;
      report(
        reading,
        "warning",
        ["nodes", id, ...path],
        `No node has ${quote(name)} as its output. ${suggest(name, outputs)}`,
      );
    }
  }
}
