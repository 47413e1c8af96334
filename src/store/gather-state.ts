import type { Definitions } from "../core/definitions.ts";
import { Failure } from "../core/failure.ts";
import type { Listing } from "../core/git-terms.ts";
import {
  CONTROL_FILE,
  ENGINE_FOLDER,
  INBOX,
  progressFile,
  projectFile,
  recordFile,
  SETTINGS_FILE,
  type Table,
  todoFile,
  workflowFile,
} from "../core/layout.ts";
import type { Problem } from "../core/problem.ts";
import { withNodeMap, workflowOf } from "../core/projects/workflow-of.ts";
import {
  type Control,
  FORMAT,
  hasEnded,
  newProgress,
  type Project,
  type State,
  type Todo,
  todoKey,
} from "../core/records.ts";
import { allSchedules, missingFrom } from "../core/schedules/all-schedules.ts";
import { suggest } from "../core/suggest.ts";
import { titleOf } from "../core/title.ts";
import { orderProblems } from "../core/todos/todo-graph.ts";
import type { Contents, FileKind } from "../files/read-file.ts";
import type { Lookup, Wanted } from "./parse-cache.ts";

const NO_CONTROL: Control = { format: FORMAT, paused: false, serial: 0, last_command: 0, adopted: [], requests: [] };

/** A problem with a key, whose line is looked up only when there is one to report. */
export interface KeyProblem {
  file: string;
  key: string;
  message: string;
}

/** `paths` are those of `files` from the repository's root, in the same order. */
export function recordFiles(files: Listing, paths: string[]): Wanted[] {
  const wanted: Wanted[] = [];
  let index = 0;
  files.forEach((blob, name) => {
    const kind = kindOf(name, files);
    const path = paths[index++] as string;
    if (kind) wanted.push({ kind, path, blob });
  });
  return wanted;
}

/** Nearly all files are these, so they are told first, by a pattern that copies nothing. */
const TODO = /^[^/]+\/todos\/(?![Rr][Ee][Aa][Dd][Mm][Ee]\.md$)[^/]*\.md$/;

function kindOf(path: string, files: Listing): FileKind | undefined {
  if (TODO.test(path)) {
    const folder = path.slice(0, path.indexOf("/"));
    return folder === INBOX || (folder !== ENGINE_FOLDER && files.has(projectFile(folder))) ? "todo" : undefined;
  }
  const [, folder, name, id] = /^([^/]+)\/([^/]+)(?:\/([^/]+))?$/.exec(path) ?? [];
  if (folder && path === workflowFile(folder) && files.has(projectFile(folder))) return "workflow";
  if (!folder || !path.endsWith(".md")) return undefined;
  if (path === CONTROL_FILE) return "control";
  if (folder === ENGINE_FOLDER)
    return (["jobs", "gates", "notices", "messages", "schedules"] as const).find((table) => id && table === name);
  if (path === projectFile(folder)) return "project";
  return path === progressFile(folder) && files.has(projectFile(folder)) ? "progress" : undefined;
}

interface Sources {
  root: string;
  files: Listing;
  wanted: Wanted[];
  lookup: Lookup;
  definitions: Definitions;
}

export function gatherState({ root, files, wanted, lookup, definitions }: Sources) {
  const few = wanted.filter(({ kind }) => kind !== "todo");
  const table = <K extends Table>(kind: K) => {
    const records = few.filter((file) => file.kind === kind).flatMap(({ path }) => lookup(kind, path)?.value ?? []);
    return new Map((records as Contents[K][]).map((record) => [record.id, record]));
  };
  const projects = new Map<string, Project>();
  const broken = new Set<string>();
  const problems: Problem[] = few.flatMap(({ kind, path }) => lookup(kind, path)?.problems ?? []);
  const keyProblems: KeyProblem[] = [];

  for (const { path } of few.filter(({ kind }) => kind === "project")) {
    const id = path.split("/").at(-2) ?? "";
    const keys = lookup("project", path)?.value;
    const progress = (lookup("progress", `${root}/${progressFile(id)}`) ?? { value: newProgress() }).value;
    // The copy is state, so no bot and no command ever runs by it.
    const kept = keys?.mode === "step" ? lookup("workflow", `${root}/${workflowFile(id)}`) : undefined;
    const copy = kept?.value && { ...withNodeMap(kept.value), id: keys?.workflow ?? id };
    const isWhole = keys && progress && (copy || !kept);
    const project = isWhole ? projectOf(id, { ...keys, copy }, progress, definitions) : undefined;
    const fault = project && faultOf(project, definitions);
    if (fault) keyProblems.push({ file: path, ...fault });
    if (project && !fault) projects.set(id, project);
    else broken.add(id);
  }

  const todos = new Map<string, Todo>();
  for (const { kind, path } of wanted) {
    if (kind !== "todo") continue;
    const parsed = lookup(kind, path);
    const todo = parsed?.value;
    if (parsed?.problems.length) problems.push(...parsed.problems);
    if (todo) todos.set(todoKey(todo), todo);
    else broken.add(path.slice(root.length + 1, -3).replace("/todos/", "/"));
    if (
      todo?.bot &&
      (todo.status === "open" || (todo.status === "doing" && todo.job)) &&
      !definitions.bots.has(todo.bot)
    ) {
      keyProblems.push({
        file: path,
        key: "bot",
        message: `There is no bot "${todo.bot}". ${suggest(todo.bot, [...definitions.bots.keys()])}`,
      });
    }
  }
  for (const { key, message } of orderProblems(todos, broken))
    keyProblems.push({ file: `${root}/${todoFile(key)}`, key: "after", message });

  const control = readControl(`${root}/${CONTROL_FILE}`, lookup);
  const [jobs, gates, notices] = [table("jobs"), table("gates"), table("notices")];
  for (const { id, bot, status, visit } of jobs.values()) {
    // A phase's missing bot is already reported at its node.
    if (!bot || status !== "queued" || visit !== undefined || definitions.bots.has(bot)) continue;
    const message = `The job cannot start, as there is no bot "${bot}". Restore it, or run \`forgeline job abort ${id}\`.`;
    keyProblems.push({ file: `${root}/${recordFile("jobs", id)}`, key: "bot", message });
  }
  const [messages, schedules] = [table("messages"), table("schedules")];
  for (const schedule of allSchedules(definitions, schedules).values()) {
    const missing = schedule.enabled && missingFrom(definitions, schedule);
    if (!missing) continue;
    const message = `The schedule "${schedule.id}" cannot fire. ${missing.message}`;
    if (schedule.line) problems.push({ file: SETTINGS_FILE, line: schedule.line, severity: "error", message });
    else keyProblems.push({ file: `${root}/${recordFile("schedules", schedule.id)}`, key: missing.key, message });
  }
  const state: State = { control, projects, todos, jobs, gates, notices, messages, schedules, broken, files };
  return { state, problems, keyProblems };
}

function readControl(file: string, lookup: Lookup): Control {
  const { value, problems } = lookup("control", file) ?? { value: NO_CONTROL, problems: [] };
  if (!value) throw new Failure(`Nothing can run until ${file} is fixed: it holds the limits.`, { findings: problems });
  refuseNewerFormat(file, lookup);
  return value;
}

export function refuseNewerFormat(file: string, lookup: Lookup): void {
  const format = lookup("control", file)?.value?.format ?? FORMAT;
  if (format <= FORMAT) return;
  throw new Failure(`${file} says format ${format}, and this version knows ${FORMAT}. Upgrade Forgeline.`);
}

function projectOf(
  id: string,
  keys: Contents["project"] & Pick<Project, "copy">,
  progress: Project["progress"],
  all: Definitions,
): Project {
  const workflow = keys.workflow ?? "project";
  const { nodes, start } = workflowOf(all, { workflow, copy: keys.copy }) ?? {};
  // A finished project whose file is replaced by a bare goal starts again.
  const left = progress.ended && !keys.phase && !keys.status ? undefined : progress;
  const typed = keys.phase ?? left?.phase ?? start ?? "";
  const fold = (name: string) => name.toLowerCase().replace(/[ -]/g, "_");
  const phase = nodes?.has(typed) ? typed : [...(nodes?.keys() ?? [])].find((node) => fold(node) === fold(typed));
  return {
    id,
    title: keys.title ?? (titleOf(keys.goal) || id),
    workflow,
    mode: keys.mode,
    copy: keys.copy,
    phase: phase ?? typed,
    status: keys.status ?? left?.status ?? "active",
    started_by: keys.started_by,
    bot: keys.bot,
    goal: keys.goal || (keys.title ?? ""),
    progress,
  };
}

/** A finished project is history, and may well name a workflow that is gone. */
function faultOf(project: Project, { workflows, bots }: Definitions): Omit<KeyProblem, "file"> | undefined {
  if (hasEnded(project)) return undefined;
  const workflow = workflowOf({ workflows }, project);
  if (!workflow) {
    const remedy =
      workflows.size > 0
        ? suggest(project.workflow, [...workflows.keys()])
        : "Fix its file, or if there is none, run `forgeline init`.";
    return { key: "workflow", message: `There is no usable workflow "${project.workflow}". ${remedy}` };
  }
  if (project.bot && !bots.has(project.bot))
    return { key: "bot", message: `There is no bot "${project.bot}". ${suggest(project.bot, [...bots.keys()])}` };
  // A node that was taken out from under a project is Project Runner's to deal with. A slip of the hand is not.
  if (!workflow.nodes.has(project.phase) && project.phase !== project.progress.phase) {
    const remedy = suggest(project.phase, [...workflow.nodes.keys()]);
    return { key: "phase", message: `Phase "${project.phase}" is not in the workflow "${workflow.id}". ${remedy}` };
  }
  return project.goal ? undefined : { key: "title", message: "The project has no goal. Write it as the file's body." };
}
