import { postMessage } from "../channels/post-message.ts";
import type { Draft } from "../draft.ts";
import { recordFile } from "../layout.ts";
import { hasEnded, type Schedule, type ScheduleRecord, type ScheduleRun } from "../records.ts";
import { titleOf } from "../title.ts";
import { allSchedules } from "./all-schedules.ts";
import { tellOf } from "./change-schedules.ts";
import { addRun } from "./history.ts";

type Ending = Pick<ScheduleRun, "status" | "usd" | "summary">;

/** Records each run that has ended, which lets its schedule fire again. */
export function settleRuns(draft: Draft): void {
  let all: Map<string, Schedule> | undefined;
  for (const record of draft.schedules.values()) {
    const { id, job, project, running_for: slot = draft.now, running_missed: missed = 0 } = record;
    const ending = job ? jobEnding(draft, job) : project && projectEnding(draft, project);
    if (!ending) continue;
    all ??= allSchedules(draft.definitions, draft.schedules);
    const schedule = all.get(id);
    // While a schedule's entry has errors, its job is recorded all the same, since the job is about to be archived.
    // Its project is recorded once the entry is mended, since only the entry says where the result goes.
    if (!schedule && !(job && draft.definitions.settings.brokenSchedules)) continue;
    const { status } = ending;
    const summary = titleOf(ending.summary, 200).replace(/\p{Cc}/gu, " ");
    const over = {
      job: undefined,
      project: undefined,
      running_for: undefined,
      running_since: undefined,
      running_missed: undefined,
    };
    const seen = status === "done" || status === "noop" ? record.seen : undefined;
    const settled: ScheduleRecord = { ...record, ...over, result: status, ended: draft.now, summary, seen };
    draft.schedules.set(id, settled);
    addRun(draft, id, { ...ending, slot, run: job ?? project, ended: draft.now, missed, summary });
    tellOf(draft, schedule ?? { id, cron: "", source: "settings" }, "complete", status, { job, project });
    // A job's result is delivered where every job's is.
    if (project && schedule?.target) {
      const text = `The project ${project} is ${status}.\n\n${ending.summary}`.trim();
      postMessage(draft, schedule.target, { subject: project, title: id, text });
    }
  }
}

function jobEnding({ jobs, finished, before }: Draft, id: string): Ending | undefined {
  if (jobs.has(id)) return undefined;
  const job = finished.jobs.find((other) => other.id === id);
  if (!job) return before.files.has(recordFile("jobs", id)) ? undefined : GONE;
  const status = job.status === "completed" ? (job.outcome ?? "done") : job.status === "failed" ? "failed" : "aborted";
  return { status, usd: job.cost.usd, summary: job.status === "completed" ? job.result : (job.error ?? "") };
}

function projectEnding({ projects, before }: Draft, id: string): Ending | undefined {
  const project = projects.get(id);
  if (!project) return before.broken.has(id) ? undefined : GONE;
  if (!hasEnded(project)) return undefined;
  const { trail, cost } = project.progress;
  const summary = trail.findLast(({ result }) => result)?.result ?? "";
  return { status: project.status === "done" ? "done" : "cancelled", usd: cost.usd, summary };
}

const GONE: Ending = { status: "aborted", usd: 0, summary: "Its file was deleted." };
