import { EXIT } from "../../core/failure.ts";
import { type BotHealth, compareJobs, FEWEST_JOBS, type Health, type Measure } from "../../core/health/compare-jobs.ts";
import { isError } from "../../core/problem.ts";
import { shellWord } from "../../core/shell-word.ts";
import { listJobs } from "../../engine/operations/read-jobs.ts";
import { localFlag, type Reply, type Run } from "../command.ts";
import { openCopy } from "../open/copy.ts";
import { columns, section } from "../print.ts";

const MOST_READ = 2000;
const WORDS = { worse: "worse", unclear: "may be worse", "too-few": "too few jobs", "no-worse": "no worse" };

export const check: Run = async (invocation) => {
  const { checkout, snapshot, source } = await openCopy(invocation);
  const findings = snapshot.problems.filter(({ file }) => !snapshot.isState(file));
  const jobs = await listJobs({ repository: checkout }, snapshot, { most: MOST_READ });
  const health = compareJobs(jobs, snapshot.definitions);
  const isBroken = findings.some(isError);
  const { text, suggested = [], ...conclusion } = isBroken ? BROKEN : conclude(health);
  return {
    ...conclusion,
    text: [...health.bots.flatMap(describeBot), text, `Read from ${source}.`].filter(Boolean).join("\n\n"),
    data: { source, ...health, ...(isBroken && { verdict: "worse" }) },
    findings,
    suggested: suggested.map((command) => `forgeline ${command}${localFlag(invocation)}`),
  };
};

const BROKEN: Reply = {
  text: "",
  exit: EXIT.failed,
  error: "The definitions have errors, so what depends on them does not run.",
  suggested: ["validate"],
};

function conclude({ verdict, changed_after, bots }: Health): Reply {
  const named = bots.filter((bot) => bot.verdict === verdict);
  const names = named.map(({ id }) => id).join(", ");
  const evidence = named.flatMap(({ new_errors, look_at }) => new_errors[0]?.job ?? look_at ?? []);
  const looks = [...evidence.slice(0, 3).map((job) => `job show ${shellWord(job)}`), "dry-run --prompts"];
  switch (verdict) {
    case "worse":
      return { text: "", exit: EXIT.failed, error: `Worse since the last change: ${names}.`, suggested: looks };
    case "unclear": {
      const error = `Could not tell. It looks worse for ${names}, but with so few jobs that may be chance.`;
      return { text: "", exit: EXIT.unknown, error, suggested: [...looks, "run"] };
    }
    case "too-few": {
      const why = !changed_after
        ? "No job on record ran under other definitions, so there is nothing to compare."
        : bots.every(({ jobs }) => jobs.after === 0)
          ? "No job has finished since the last change. An edit counts once it is committed, and in a clone, pushed."
          : `A bot needs ${FEWEST_JOBS} jobs on each side of the last change. Too few: ${names}.`;
      return { text: "", exit: EXIT.unknown, error: `Could not tell. ${why}`, suggested: ["run", "job list"] };
    }
    case "no-worse": {
      const fewest = Math.min(...named.map(({ jobs }) => jobs.before));
      const caution = fewest < 20 ? ` With ${fewest} jobs a side, only a large change would show.` : "";
      return { text: `No sign that the last change made things worse for ${names}.${caution}`, suggested: ["status"] };
    }
  }
}

function describeBot({ id, verdict, edited, jobs, measures, new_errors }: BotHealth): string[] {
  const rows = measures.map(({ name, unit, before, after, p, verdict }) => [
    name,
    amount(unit, before),
    amount(unit, after),
    p === undefined ? "" : `${WORDS[verdict]} (p ${p < 0.001 ? "< 0.001" : `= ${p.toFixed(3)}`})`,
  ]);
  const table = columns([["", "before", "since"], ["jobs", `${jobs.before}`, `${jobs.after}`], ...rows]);
  const errors = new_errors.map(({ error, count }) => `New error${count > 1 ? `, ${count} times` : ""}: ${error}`);
  return section(`${id}${edited ? " (edited)" : ""}: ${WORDS[verdict]}`, [table, ...errors].join("\n"));
}

function amount(unit: Measure["unit"], { value, of }: Measure["before"]): string {
  switch (unit) {
    case "share":
      return `${Math.round(value * of)} of ${of}`;
    case "usd":
      return `$${value.toFixed(value < 0.1 ? 4 : 2)}`;
    case "tokens":
      return `${Math.round(value)} tokens`;
    case "seconds":
      return `${Math.round(value)} s`;
  }
}
