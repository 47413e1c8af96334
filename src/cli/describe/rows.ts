import type { Job, Project } from "../../core/records.ts";
import { describeSpend } from "../../core/spend.ts";
import { titleOf } from "../../core/title.ts";
import { columns } from "../print.ts";

export function projectRows(projects: Project[]): string {
  return columns(
    projects.map(({ id, status, phase, title, progress }) => [
      id,
      status,
      phase,
      describeSpend(progress.cost),
      titleOf(title, 60),
    ]),
  );
}

export function jobRows(jobs: Job[]): string {
  const detail = ({ status, cost, error, not_before, run_url, result }: Job) => {
    if (status === "queued") return not_before ? `not before ${not_before}` : "";
    return status === "running" ? (run_url ?? "") : `${describeSpend(cost)}  ${titleOf(error ?? result, 60)}`;
  };
  return columns(jobs.map((job) => [job.id, job.status, job.bot ?? "command", detail(job)]));
}
