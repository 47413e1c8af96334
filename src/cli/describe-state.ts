import { indent } from "../core/plain-text.ts";
import { hasEnded, type Job, type Project, type State } from "../core/records.ts";
import { describeSpend } from "../core/spend.ts";
import { titleOf } from "../core/title.ts";
import { columns, shellWord } from "./print.ts";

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

/** The commands that would move things along, the most pressing first. */
export function nextCommands({ control, gates, jobs, projects }: State, flags: string): string[] {
  if (control.paused) return [`forgeline resume${flags}`];
  const [gate] = gates.values();
  const name = shellWord(gate?.id ?? "");
  if (gate?.offer && gate.url) return [`forgeline changes ${name} "what to change"${flags}`];
  if (gate?.reason === "approval")
    return [`forgeline approve ${name}${flags}`, `forgeline changes ${name} "what to change"${flags}`];
  if (gate) return [`forgeline approve ${name}${flags}`];
  const live = [...projects.values()].filter((project) => !hasEnded(project));
  if ([...jobs.values()].some(({ status }) => status === "running")) return [`forgeline status --fetch${flags}`];
  if (jobs.size > 0 && live.length === 0) return [`forgeline run${flags}`];
  if (live.some(({ status }) => status !== "paused")) return [`forgeline run${flags}`];
  if (live[0]) return [`forgeline project resume ${shellWord(live[0].id)}${flags}`];
  return [`forgeline project new "your goal"${flags}`];
}

export function section(heading: string, body: string): string[] {
  return body ? [`${heading}\n${indent(body, 2)}`] : [];
}
