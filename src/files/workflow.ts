import { posix } from "node:path";
import * as v from "valibot";
import { PROJECT_EVENTS, type Workflow, type WorkflowNode } from "../core/definitions.ts";
import type { Parsed, Problem } from "../core/problem.ts";
import { nearest, suggest } from "../core/suggest.ts";
import { check, conclude, fields, MOST_PROBLEMS } from "./check.ts";
import { type Document, readYaml } from "./document.ts";
import { flag, list, quote, text } from "./scalars.ts";
import { defined, filledText } from "./shared-schemas.ts";
import type { Path } from "./syntax/yaml-data.ts";
import { reachableFrom, reportsReadBy, reportsWrittenBy, targetsIn } from "./workflow-graph.ts";
import { CONDITION_BRANCH, EXIT_BRANCH, type Kind, kindOf, NODE_SCHEMAS, nodeOf } from "./workflow-node.ts";

export const MAX_NODES = 500;
const NODE_ID = /^[\p{L}\p{M}\p{N}_-]{1,60}$/u;
const NODE_KEYS = Object.values(NODE_SCHEMAS).flatMap(({ entries }) => Object.keys(entries));
const BRANCH_KEYS = Object.keys({ ...CONDITION_BRANCH.entries, ...EXIT_BRANCH.entries });
const KIND_NAMES: Record<Kind, string> = {
  task: "a bot's task",
  gate: "a gate",
  run: "a command",
  end: "a terminal node with no task",
};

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

export function readWorkflow(file: string, bytes: Uint8Array): Parsed<Workflow> {
  const { value: document, problems: unreadable } = readYaml(file, bytes);
  if (!document) return { problems: unreadable };
  const { value: head, problems } = check(WORKFLOW_SCHEMA, document, file);
  const reading = { file, document, problems };
  checkKeys(reading, [], document.data, Object.keys(WORKFLOW_SCHEMA.entries));

  if (!isData(document.data.nodes)) return conclude<Workflow>(undefined, problems);
  // An object lists keys that look like numbers first, whatever their place in the file.
  const lineOf = (id: string) => document.lineOf(["nodes", id]);
  const written = new Map(Object.entries(document.data.nodes).sort(([a], [b]) => lineOf(a) - lineOf(b)));
  if (written.size > MAX_NODES) {
    report(
      reading,
      "error",
      ["nodes"],
      `There are ${written.size} nodes, and the limit is ${MAX_NODES}. Split the workflow.`,
    );
    return conclude<Workflow>(undefined, problems);
  }

  const nodes = new Map<string, WorkflowNode>();
  for (const [id, data] of written) {
    const node = readNode(reading, id, data, head?.bot ?? "project-worker");
    if (node) nodes.set(id, node);
  }
  checkIds(reading, [...written.keys()]);
  checkGraph(reading, written);
  if (nodes.size === written.size) checkReports(reading, nodes);

  const id = posix.basename(file).replace(/\.ya?ml$/i, "");
  const description = head?.description?.trim();
  const on =
    head?.on &&
    PROJECT_EVENTS.flatMap((event) =>
      (head.on?.[event] ?? []).map((workflow) => ({ event, workflow, line: document.lineOf(["on", event]) })),
    );
  return conclude(
    head &&
      defined({ id, file, name: head.name ?? id, description, on, single: head.single, start: head.start, nodes }),
    problems,
  );
}

function readNode(reading: Reading, id: string, data: unknown, bot: string): WorkflowNode | undefined {
  const path = ["nodes", id];
  const refuse = (key: string, message: string) =>
    report(reading, "error", [...path, key], `The node ${quote(id)} ${message}`);
  if (!isData(data)) {
    refuse("task", 'must be a map of keys, such as "task" and "next".');
    return undefined;
  }
  const kind = kindOf(data);
  const misplaced = { keys: NODE_KEYS, owner: KIND_NAMES[kind] };
  checkKeys(reading, path, data, Object.keys(NODE_SCHEMAS[kind].entries), misplaced);
  const branchKeys = Object.keys((kind === "run" ? EXIT_BRANCH : CONDITION_BRANCH).entries);
  for (const [index, branch] of Array.isArray(data.branches) ? data.branches.entries() : []) {
    if (!isData(branch)) continue;
    const owner = `a branch of ${KIND_NAMES[kind]}`;
    checkKeys(reading, [...path, "branches", index], branch, branchKeys, { keys: BRANCH_KEYS, owner });
  }
  const { value, problems } = check(NODE_SCHEMAS[kind], reading.document, reading.file, path);
  for (const problem of problems) reading.problems.push(problem);
  return value && nodeOf(kind, value, { id, line: reading.document.lineOf(path), bot, refuse });
}

/** Another tool's keys are harmless, but a slip or a key in the wrong place means that something would not happen. */
function checkKeys(
  reading: Reading,
  path: Path,
  data: Data,
  known: string[],
  elsewhere?: { keys: string[]; owner: string },
) {
  for (const key of Object.keys(data).filter((name) => !known.includes(name))) {
    const meant = nearest(key, known) ?? nearest(key, elsewhere?.keys ?? []);
    const say = (severity: Problem["severity"], words: string) =>
      report(reading, severity, [...path, key], `${quote(key)} ${words}`);
    if (elsewhere?.keys.includes(key))
      say("error", `does not belong in ${elsewhere.owner}. Remove it, or give it a node of its own.`);
    else if (meant) say("error", `is not a known key. Did you mean "${meant}"?`);
    else say("warning", "is not a known key, and is ignored.");
  }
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

function checkGraph(reading: Reading, written: Map<string, unknown>): void {
  const ids = [...written.keys()];
  const targets = new Map([...written].map(([id, data]) => [id, isData(data) ? targetsIn(data) : []]));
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
  // A misspelt name cuts off every node after it, and one message is enough for that.
  if (typeof start !== "string" || unknown.length > 0) return;
  const reached = reachableFrom(start.trim(), targets);
  for (const id of ids.filter((name) => !reached.has(name))) {
    report(
      reading,
      "warning",
      ["nodes", id],
      `Nothing leads from the start to the node ${quote(id)}. Link it, or remove it.`,
    );
  }
}

function checkReports(reading: Reading, nodes: Workflow["nodes"]): void {
  const outputs = reportsWrittenBy(nodes);
  const written = new Set(outputs);
  for (const node of nodes.values()) {
    for (const { name, path } of reportsReadBy(node)) {
      if (reading.problems.length > MOST_PROBLEMS) return;
      if (written.has(name)) continue;
      report(
        reading,
        "warning",
        ["nodes", node.id, ...path],
        `No node has ${quote(name)} as its output. ${suggest(name, outputs)}`,
      );
    }
  }
}
