import { describeSpend } from "../../core/spend.ts";
import { plainMessages, readTranscript } from "../../engine/agents/transcript.ts";
import { jobTree } from "../../engine/operations/job-tree.ts";
import { jobNamed, listJobs, spawnedJobs } from "../../engine/operations/read-jobs.ts";
import { jobView } from "../../engine/views.ts";
import { type Run, textOption } from "../command.ts";
import { countOption } from "../count-option.ts";
import { jobRows } from "../describe/rows.ts";
import { drawTree } from "../describe/tree.ts";
import { openCopy } from "../open/copy.ts";
import { namedValues, section } from "../print.ts";

const NO_TRANSCRIPT = "None are stored. A spawned job's are stored when it ends or pauses, and kept for 7 days.";

export const jobList: Run = async (invocation) => {
  const most = countOption(invocation, "limit") ?? 20;
  const { checkout, snapshot, source } = await openCopy(invocation);
  const jobs = await listJobs({ repository: checkout }, snapshot, {
    project: textOption(invocation, "project"),
    most,
  });
  return {
    text: `${jobRows(jobs) || "There is no job."}\n\nRead from ${source}.`,
    data: { source, jobs: jobs.map(jobView) },
  };
};

export const jobShow: Run = async (invocation) => {
  const { checkout, snapshot, source } = await openCopy(invocation);
  const job = await jobNamed({ repository: checkout }, snapshot, invocation.args[0] ?? "");
  const children = (await spawnedJobs({ repository: checkout }, snapshot)).filter(({ parent }) => parent === job.id);
  const messages = invocation.options.messages ? plainMessages(await readTranscript(snapshot, job)) : undefined;
  const told = messages?.flatMap(({ role, text }) => section(`${role}:`, text)).join("\n");
  const said = section("Messages", told === "" ? NO_TRANSCRIPT : (told ?? ""));
  const data = { source, job: jobView(job), children: children.map(jobView), messages };
  if (invocation.options.tree) {
    const tree = await jobTree({ repository: checkout }, snapshot, job);
    return { text: [drawTree(tree), ...said].join("\n\n"), data: { ...data, tree } };
  }
  const facts = {
    status: [job.status, job.outcome ?? job.fault].filter(Boolean).join(", "),
    bot: job.bot,
    model: job.model,
    parent: job.parent,
    attempt: `${job.attempt}`,
    started: job.started,
    ended: job.ended,
    cost: `${describeSpend(job.cost)} in ${job.turns} turns`,
    run: job.run_url,
    "waits for": job.waits_for,
    branch: job.work,
    delivery: job.delivery,
  };
  const text = [
    ...section(job.id, namedValues(facts)),
    ...section("Task", job.message ?? ""),
    ...section("Children", jobRows(children)),
    ...said,
    ...section("Steps", job.steps.join("\n")),
    ...section("Question", job.question ?? ""),
    ...section("Result", job.result),
    ...section("Error", job.error ?? ""),
  ];
  return { text: text.join("\n\n"), data };
};
