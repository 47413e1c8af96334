import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { blobId } from "../../core/blob-id.ts";
import type { Workflow } from "../../core/definitions.ts";
import { Failure } from "../../core/failure.ts";
import { workflowFile } from "../../core/layout.ts";
import type { Problem } from "../../core/problem.ts";
import { suggest } from "../../core/suggest.ts";
import { MAX_FILE_BYTES } from "../../files/syntax/split-document.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { runsOf } from "./list-runs.ts";

/** Where the caller stands: its folder, the repository's, and its home. */
export interface Place {
  cwd: string;
  root: string;
  home?: string;
}

export interface Found {
  /** What its runs have as their `workflow`. */
  name: string;
  workflow: Workflow;
  /** The file, where it is none of the repository's definitions. A run keeps a copy of it. */
  bytes?: Uint8Array;
}

export const workflowsFolder = ({ definitions }: Snapshot) => `${definitions.settings.home}/workflows/`;

export const isWorkflowFile = (name: string) => /\.ya?ml$/i.test(name);

/** By its file's path, its file's name or its `name`. */
export async function findWorkflow(snapshot: Snapshot, place: Place, name: string): Promise<Found> {
  if (isWorkflowFile(name)) {
    const { found, problems } = await readFrom(snapshot, place, resolve(place.cwd, name));
    if (found) return found;
    throw new Failure(`${name} is no usable workflow.`, { findings: problems });
  }
  const pick = (all: Found[]) =>
    all.find((found) => found.name === name) ?? all.find(({ workflow }) => [workflow.id, workflow.name].includes(name));
  const defined = pick(definedIn(snapshot));
  if (defined) return defined;

  const { workflows, problems } = await listWorkflows(snapshot, place);
  const findings = problems.filter(({ file }) => file.replace(/\.ya?ml$/i, "").endsWith(`/${name}`));
  const found = pick(workflows);
  // An earlier run's copy must not stand in for a file that is broken now.
  if (found && (findings.length === 0 || !snapshot.isState(found.workflow.file))) return found;
  const known = workflows.map((other) => other.name);
  const hint =
    known.length > 0 ? suggest(name, known) : `Put it in ${workflowsFolder(snapshot)}, or give its file's path.`;
  throw new Failure(`There is no usable workflow "${name}". ${findings.length > 0 ? "Fix it first." : hint}`, {
    findings,
    suggested: ["forgeline flow list"],
  });
}

/** Of two with one name the first counts: the definitions, the folders that FlowForge reads, then earlier runs' copies. */
export async function listWorkflows(snapshot: Snapshot, place: Place) {
  const all = definedIn(snapshot);
  const problems: Problem[] = [];
  const folders = [
    join(place.root, snapshot.definitions.settings.home),
    place.cwd,
    place.root,
    ...(place.home ? [join(place.home, ".flowforge")] : []),
  ];
  for (const folder of new Set(folders.map((parent) => join(parent, "workflows")))) {
    // Inside .github, that folder holds another kind of workflow.
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory() || folder.endsWith(".github/workflows")) continue;
    for (const name of readdirSync(folder).filter(isWorkflowFile).sort()) {
      const read = await readFrom(snapshot, place, join(folder, name));
      if (read.found) all.push(read.found);
      else problems.push(...read.problems);
    }
  }
  const runs = runsOf(snapshot);
  const copies = await snapshot.readState(runs.map(({ id }) => workflowFile(id)));
  for (const { id, workflow: name, copy } of runs) {
    if (copy) all.push({ name, workflow: copy, bytes: copies.get(workflowFile(id)) });
  }
  const workflows = all.filter(({ name }, index) => all.findIndex((other) => other.name === name) === index);
  return { workflows, problems };
}

function definedIn({ definitions }: Snapshot): Found[] {
  return [...definitions.workflows.values()].map((workflow) => ({ name: workflow.id, workflow }));
}

async function readFrom(
  snapshot: Snapshot,
  { root }: Place,
  path: string,
): Promise<{ found?: Found; problems: Problem[] }> {
  const inside = relative(root, path);
  const file = inside.startsWith("..") ? path : inside;
  const refuse = (message: string) => ({ problems: [{ file, line: 1, severity: "error" as const, message }] });
  const stats = existsSync(path) ? statSync(path) : undefined;
  if (!stats?.isFile()) return refuse("There is no such file.");
  if (stats.size > MAX_FILE_BYTES)
    return refuse(`The file has ${stats.size} bytes, and the limit is ${MAX_FILE_BYTES}.`);

  const bytes = readFileSync(path);
  const defined = definedIn(snapshot).find(({ workflow }) => workflow.file === file);
  if (defined && snapshot.defined.get(file) === blobId(bytes)) return { found: defined, problems: [] };
  const { value: workflow, problems } = (await import("../../files/workflow.ts")).readWorkflow(file, bytes);
  if (!workflow) return { problems };
  return {
    found: { name: file.startsWith(workflowsFolder(snapshot)) ? workflow.id : workflow.name, workflow, bytes },
    problems,
  };
}
