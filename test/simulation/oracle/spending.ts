import type { Case, Push } from "./case.ts";
import type { GateChecks } from "./gates.ts";
import { claimOf, jobPath, keyOf } from "./read-files.ts";

const WITHIN = "spending stays within the limits";
const WAKES_A_JOB = 5;

/** Adds up what jobs really cost, also those whose runner never reported. */
export function checkSpending({ scenario, clock, violate }: Case, { raises }: GateChecks) {
  const { usd_per_job, usd_per_project, usd_per_day } = scenario.limits;
  /** By job and runner: the day of the claim, and its project unless that has ended. */
  const claims = new Map<string, { day: string; project?: string }>();
  const spent = new Map<string, number>();
  let wakesLeft = 0;

  function spend(account: string, usd: number, most: number): void {
    const total = (spent.get(account) ?? 0) + usd;
    spent.set(account, total);
    if (usd > 0 && total > most + 1e-6) violate(WITHIN, `${account} has cost $${total} of $${most}`);
  }

  return {
    pushed({ run, before, after, paths }: Push): void {
      for (const path of paths) {
        // A later project may take an archived one's id.
        if (path.endsWith("/_progress.md") && !after.has(path)) spent.delete(path.split("/")[1] ?? "");
        const text = path.startsWith("projects/_forgeline/jobs/") ? after.get(path) : undefined;
        if (!text) continue;
        if (keyOf(text, "queued") !== keyOf(before.get(path), "queued")) wakesLeft += WAKES_A_JOB;
        const claim = claimOf(text);
        if (!claim || claim === claimOf(before.get(path))) continue;
        if (Number(keyOf(claim, "  usd")) > usd_per_job) violate(WITHIN, `${path} holds more than a job may cost`);
        const days = [
          clock.iso(run.skew).slice(0, 10),
          keyOf(after.get("projects/_forgeline/control.md"), "  day") ?? "",
        ];
        const project = keyOf(text, "project");
        const hasEnded = /done|cancelled/.test(keyOf(after.get(`projects/${project}/project.md`), "status") ?? "");
        claims.set(path + run.name, { day: days.sort()[1] ?? "", project: hasEnded ? undefined : project });
      }
    },

    works(run: string, job: string, usd: number): void {
      const { day = "", project } = claims.get(jobPath(job) + run) ?? {};
      spend(day, usd, usd_per_day * (1 + raises("day-budget")));
      if (project) spend(project, usd, usd_per_project * (1 + raises("project-budget", project)));
    },

    dispatches(): void {
      if (--wakesLeft < 0) violate(`there are at most ${WAKES_A_JOB} wake-ups for each job`, "one more was sent");
    },
  };
}
