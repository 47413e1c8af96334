import { Failure } from "../../core/failure.ts";
import { describeSpend } from "../../core/spend.ts";
import { jobNamed, listJobs } from "../../engine/operations/read-jobs.ts";
import { jobView } from "../../engine/views.ts";
import { type Run, textOption } from "../command.ts";
import { jobRows, section } from "../describe-state.ts";
import { openCopy } from "../open-copy.ts";
import { columns } from "../print.ts";

export const jobList: Run = async (invocation) => {
  const limit = textOption(invocation, "limit") ?? "20";
  if (!/^\d+$/.test(limit)) throw new Failure(`--limit must be a whole number, not "${limit}".`);
  const { checkout, snapshot, source } = await openCopy(invocation);
  const jobs = await listJobs({ repository: checkout }, snapshot, {
    project: textOption(invocation, "project"),
    most: Number(limit),
  });
  return {
    text: `${jobRows(jobs) || "There is no job."}\n\nRead from ${source}.`,
    data: { source, jobs: jobs.map(jobView) },
  };
};

export const jobShow: Run = async (invocation) => {
  const { checkout, snapshot, source } = await openCopy(invocation);
  const job = await jobNamed({ repository: checkout }, snapshot, invocation.args[0] ?? "");
  const facts = {
    status: [job.status, job.outcome ?? job.fault].filter(Boolean).join(", "),
    bot: job.bot,
    model: job.model,
    attempt: `${job.attempt}`,
    started: job.started,
    ended: job.ended,
    cost: `${describeSpend(job.cost)} in ${job.turns} turns`,
    run: job.run_url,
  };
  const text = [
    ...section(job.id, columns(Object.entries(facts).flatMap(([name, value]) => (value ? [[name, value]] : [])))),
    ...section("Steps", job.steps.join("\n")),
    ...section("Result", job.result),
    ...section("Error", job.error ?? ""),
  ];
  return { text: text.join("\n\n"), data: { source, job: jobView(job) } };
};
