import { commandLine, gateCommands, whatToDoNext } from "../cli/describe/next-commands.ts";
import { byUrgency, todosForPeople, whatIsStuck } from "../core/attention.ts";
import type { Workflow } from "../core/definitions.ts";
import { todayOf } from "../core/jobs/budget.ts";
import { archiveDay } from "../core/layout.ts";
import { placeOf } from "../core/projects/node-exits.ts";
import { workflowOf } from "../core/projects/workflow-of.ts";
import { type Gate, hasEnded, type Job, todoKey } from "../core/records.ts";
import { holdUps } from "../core/todos/todo-graph.ts";
import { newestCopies } from "../engine/operations/read-jobs.ts";
import { listTodos } from "../engine/operations/read-todos.ts";
import { listSchedules } from "../engine/operations/schedules.ts";
import { reportText } from "../files/text-of.ts";
import { listArchive } from "../store/find-archived.ts";
import { parseCache } from "../store/parse-cache.ts";
import type { Repository } from "../store/repository.ts";
import type { Snapshot } from "../store/snapshot.ts";
import type { Board, BoardGate, BoardJob, BoardProject, BoardTodo, Graph } from "./board.ts";
import { costHistory, daysUpTo } from "./cost-history.ts";
import { layOut } from "./lay-out.ts";

const FINISHED_JOBS = 200;
const MOST_REPORT = 20_000;
const MOST_TEXT = 4000;
const MOST_TODO_TEXT = 600;

export interface BoardRequest {
  snapshot: Snapshot;
  name: string;
  source: string;
  now: string;
  /** Added to each command that the board shows. */
  flags?: string;
}

/** Finished jobs never change, so each is parsed once. `cacheFile` keeps them for the next process. */
export function boardReader(repository: Repository, cacheFile?: string): (request: BoardRequest) => Promise<Board> {
  const parse = parseCache(repository, cacheFile);

  async function finishedJobs(snapshot: Snapshot, now: string): Promise<Job[]> {
    const oldest = `${snapshot.root}/${archiveDay(daysUpTo(now)[0] ?? now)}`;
    const wanted = (await listArchive(repository, snapshot, "jobs"))
      .filter(({ path }, index) => index < FINISHED_JOBS || path >= oldest)
      .map(({ path, blob }) => ({ kind: "jobs" as const, path, blob }));
    const lookup = await parse(wanted);
    return wanted
      .flatMap(({ path }) => lookup("jobs", path)?.value ?? [])
      .sort((a, b) => ((a.ended ?? "") < (b.ended ?? "") ? 1 : -1));
  }

  return async ({ snapshot, name, source, now, flags = "" }) => {
    const { state, definitions, problems } = snapshot;
    const jobs = newestCopies([...state.jobs.values(), ...(await finishedJobs(snapshot, now))]);
    const today = todayOf({ control: state.control, now });
    const schedules = await listSchedules(snapshot, now);
    const stuck = whatIsStuck({ ...snapshot, schedules }, now);
    return {
      name,
      source,
      at: now,
      paused: state.control.paused,
      today: { cost: today.cost, budget: definitions.settings.limits.usdPerDay + today.extra_usd },
      next: whatToDoNext(snapshot, stuck, flags),
      problems,
      gates: await gatesOf(snapshot, flags),
      yours: todosForPeople(state).map(todoKey),
      stuck: stuck.map(({ remedy, why, ...keys }) => ({
        ...keys,
        why: cut(why, MOST_TODO_TEXT),
        command: remedy && commandLine(remedy, flags),
      })),
      ...projectsOf(snapshot),
      todos: todosOf(snapshot),
      jobs: jobs.slice(0, state.jobs.size + FINISHED_JOBS).map(jobOf),
      schedules,
      cost: costHistory(jobs, now),
    };
  };
}

async function gatesOf({ state, readState }: Snapshot, flags: string): Promise<BoardGate[]> {
  const gates = [...state.gates.values()];
  const texts = await readState(gates.flatMap(({ reports }) => reports.map(({ copy }) => copy)));
  const filesOf = ({ offer }: Gate) =>
    offer?.kind === "work"
      ? [
          ...offer.cautions.map((caution) => `Touches the tests: ${caution}`),
          ...offer.files.map(({ path, change }) => `${path} ${change}`),
          ...(offer.more_files > 0 ? [`and ${offer.more_files} more`] : []),
        ]
      : [];
  return gates.map((gate) => {
    const { id, reason, title, project, created, url, summary } = gate;
    const reports = gate.reports.map(({ name, copy }) => ({
      name,
      text: cut(reportText(name, texts.get(copy) ?? Buffer.alloc(0)), MOST_REPORT),
    }));
    const shown = { summary: cut(summary, MOST_TEXT), reports, files: filesOf(gate) };
    return { id, reason, title, project, created, url, ...shown, commands: gateCommands(gate, flags) };
  });
}

function projectsOf({ state, definitions }: Snapshot): Pick<Board, "projects" | "graphs"> {
  const graphs: Graph[] = [];
  const places = new Map<Workflow, number | undefined>();
  function graphOf(workflow: Workflow): number | undefined {
    if (!places.has(workflow)) {
      const graph = layOut(workflow);
      places.set(workflow, graph && graphs.push(graph) - 1);
    }
    return places.get(workflow);
  }
  const projects = [...state.projects.values()].sort(byUrgency).map((project): BoardProject => {
    const { id, title, phase, status, mode, bot, goal, progress } = project;
    const workflow = workflowOf(definitions, project);
    return {
      ...{ id, title, phase, status, mode, workflow: project.workflow, goal: cut(goal, MOST_TEXT) },
      cost: progress.cost,
      budget: definitions.settings.limits.usdPerProject + progress.extra_usd,
      pull: hasEnded(project) ? undefined : progress.pull?.url,
      trail: progress.trail,
      worker: mode === "step" ? "the caller" : bot,
      ...placeOf(project, workflow),
      graph: workflow && graphOf(workflow),
    };
  });
  return { projects, graphs };
}

function todosOf(snapshot: Snapshot): BoardTodo[] {
  const waitsFor = holdUps(snapshot.state);
  return listTodos(snapshot, {}).map((todo) => {
    const { id, project, title, status, bot, priority, body } = todo;
    const note = status === "done" ? todo.result : todo.setback;
    const after = status === "done" ? [] : waitsFor(todo);
    return {
      ...{ id, project, title, status, bot, priority, for: todo.for },
      body: cut(body, MOST_TODO_TEXT),
      note: note && cut(note, MOST_TODO_TEXT),
      after: after.length > 0 ? after : undefined,
    };
  });
}

function jobOf(job: Job): BoardJob {
  const { id, status, bot, cause, project, parent, attempt, queued, started, ended, model, run_url } = job;
  const { waits_for, cost, turns, steps, message, result, error } = job;
  return {
    ...{ id, status, bot, cause, project, parent, attempt, queued, started, ended, model, run_url },
    ...{ waits_for, cost, turns, steps },
    message: message && cut(message, MOST_TEXT),
    result: cut(result, MOST_TEXT),
    error: error && cut(error, MOST_TEXT),
  };
}

function cut(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most).toWellFormed()}…\n(Cut short: the rest is in its file.)`;
}
