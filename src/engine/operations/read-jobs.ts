import { Failure } from "../../core/failure.ts";
import type { Job } from "../../core/records.ts";
import { suggest } from "../../core/suggest.ts";
import { findArchived } from "../../store/find-archived.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Runtime } from "../runtime.ts";

type Reader = Pick<Runtime, "repository">;

export async function jobNamed({ repository }: Reader, snapshot: Snapshot, id: string): Promise<Job> {
  const { jobs } = snapshot.state;
  const query = { table: "jobs", wanted: (name: string) => name === id, most: 1 } as const;
  const job = jobs.get(id) ?? (await findArchived(repository, snapshot, query))[0];
  if (job) return job;
  const hint = jobs.size > 0 ? ` ${suggest(id, [...jobs.keys()])}` : "";
  throw new Failure(`There is no job "${id}".${hint}`, { suggested: ["forgeline job list"] });
}

/** The live jobs, then the newest finished ones. */
export async function listJobs(
  { repository }: Reader,
  snapshot: Snapshot,
  { project, most }: { project?: string; most: number },
) {
  const wanted = (id: string) => project === undefined || id.startsWith(`${project}-`);
  const jobs = [
    ...snapshot.state.jobs.values(),
    ...(await findArchived(repository, snapshot, { table: "jobs", wanted, most })),
  ];
  return jobs.filter((job) => project === undefined || job.project === project);
}
