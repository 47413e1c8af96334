import { Failure } from "../../core/failure.ts";
import type { Job } from "../../core/records.ts";
import { suggest } from "../../core/suggest.ts";
import { todosOf } from "../../core/todos/todo-graph.ts";
import { findArchived } from "../../store/find-archived.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Runtime } from "../runtime.ts";

const MOST_SPAWNED = 300;

type Reader = Pick<Runtime, "repository">;

export async function findJob({ repository }: Reader, snapshot: Snapshot, id: string): Promise<Job | undefined> {
  const query = { table: "jobs", wanted: (name: string) => name === id, most: 1 } as const;
  return snapshot.state.jobs.get(id) ?? (await findArchived(repository, snapshot, query))[0];
}

export async function jobNamed(reader: Reader, snapshot: Snapshot, id: string): Promise<Job> {
  const { jobs } = snapshot.state;
  const job = await findJob(reader, snapshot, id);
  if (job) return job;
  const hint = jobs.size > 0 ? ` ${suggest(id, [...jobs.keys()])}` : "";
  throw new Failure(`There is no job "${id}".${hint}`, { suggested: ["forgeline job list"] });
}

/** The live jobs, then the newest finished ones. */
export async function listJobs(
  reader: Reader,
  snapshot: Snapshot,
  { project, most }: { project?: string; most: number },
) {
  const live = [...snapshot.state.jobs.values()];
  const wanted = project === undefined ? () => true : namedFor(snapshot, project);
  const named = await findArchived(reader.repository, snapshot, { table: "jobs", wanted, most });
  if (project === undefined) return newestCopies([...live, ...named]);

  // A child's id does not say whose budget it spent.
  const children = (await spawnedJobs(reader, snapshot)).filter(({ id }) => !snapshot.state.jobs.has(id));
  const isOwn = (job: Job) => job.project === project;
  const finished = [...named, ...children].filter(isOwn).sort((a, b) => (b.ended ?? "").localeCompare(a.ended ?? ""));
  return newestCopies([...live.filter(isOwn), ...finished.slice(0, most)]);
}

/** Whether a job's id is that of one of the project's phases or todos, which spares reading the whole archive. */
function namedFor({ state }: Snapshot, project: string): (job: string) => boolean {
  const isPhaseOf = (id: string, job: string) => job.startsWith(`${id}-`) && /^\d+-/.test(job.slice(id.length + 1));
  const namesakes = [...state.projects.keys()].filter((id) => id.startsWith(`${project}-`));
  const todos = new Set(todosOf(state.todos, project).map(({ id }) => id));
  return (job) =>
    todos.has(job.slice(0, job.lastIndexOf("-"))) ||
    (isPhaseOf(project, job) && !namesakes.some((id) => isPhaseOf(id, job)));
}

/** The jobs that were spawned, live ones first. Only the newest few hundred finished ones are read. */
export async function spawnedJobs({ repository }: Reader, snapshot: Snapshot): Promise<Job[]> {
  const wanted = (id: string) => /-[0-9a-f]{10}$/.test(id);
  const finished = await findArchived(repository, snapshot, { table: "jobs", wanted, most: MOST_SPAWNED });
  return newestCopies([...snapshot.state.jobs.values(), ...finished]).filter(({ cause }) => cause === "spawn");
}

/** A job that was followed up has left an older record in the archive. */
export function newestCopies(newestFirst: Job[]): Job[] {
  const seen = new Set<string>();
  return newestFirst.filter(({ id }) => !seen.has(id) && seen.add(id));
}
