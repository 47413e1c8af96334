import { readTime } from "../../core/deadlines.ts";
import { EXIT, Failure } from "../../core/failure.ts";
import { isError } from "../../core/problem.ts";
import type { Job } from "../../core/records.ts";
import type { Assumptions } from "../../engine/dry-run/assume.ts";
import { describeDryRun } from "../../engine/dry-run/describe-dry-run.ts";
import { dryRun as rehearse } from "../../engine/dry-run/dry-run.ts";
import { thisProcess } from "../../engine/processes.ts";
import { redactAll } from "../../engine/redact-all.ts";
import { projectView } from "../../engine/views.ts";
import { locateGitHub } from "../../github/rest/locate.ts";
import { createSecretFilter } from "../../secrets/create-filter.ts";
import { WORKING_TREE } from "../../store/repository.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { type Invocation, type Run, textOption } from "../command.ts";
import { isNew } from "../describe/next-commands.ts";
import { projectRows } from "../describe/rows.ts";
import { openCopy } from "../open/copy.ts";
import { section } from "../print.ts";

export const dryRun: Run = async (invocation) => {
  const { env, options } = invocation;
  const [now, through] = [timeOf(invocation), assumptionsOf(invocation)];
  const { checkout, snapshot, source } = await openCopy(invocation, { tryEdits: true });
  const filter = createSecretFilter(env);
  const onGitHub = checkout.shared && locateGitHub(checkout.originUrl, env) !== undefined;
  const brief = async (job: Job, at: Snapshot) =>
    (await import("../../engine/dry-run/preview-prompt.ts")).previewPrompt(checkout, job, at, env);

  const result = await rehearse({
    repository: checkout,
    tips: snapshot.commit ? { [snapshot.branch]: snapshot.commit } : {},
    definitionsAt: WORKING_TREE,
    filter,
    now: () => now,
    // Where there is GitHub, the next tick is the Action's, which takes one job and hands the rest on.
    runner: { nonce: "dry-run", holder: thisProcess(), takes: onGitHub ? "one" : "all", shows: true, wakes: onGitHub },
    through,
    brief: options.prompts ? brief : undefined,
  });

  const steps = await redactAll(filter, result.steps);
  const projects = [...result.snapshot.state.projects.values()];
  const { problems } = result.snapshot;
  const errors = [
    ...result.failures,
    ...(problems.some(isError) ? ["A real tick would leave alone what depends on these files."] : []),
  ];
  const isBare = steps.length === 0 && isNew(snapshot);
  const text = [
    isBare ? "Nothing is due, as this repository has no squad yet." : describeDryRun(steps, { diffs: !through }),
    ...section("Where it ends", through ? projectRows(projects) : ""),
    `This was a dry run on ${source}: nothing was changed${onGitHub ? ", and answers on GitHub were not read" : ""}.`,
  ];
  return {
    text: text.join("\n\n"),
    data: { source, steps, projects: projects.map(projectView) },
    findings: problems,
    suggested: isBare ? ["forgeline demo", "forgeline init"] : [],
    ...(errors.length > 0 && { exit: EXIT.failed, error: errors.join("\n") }),
  };
};

function timeOf(invocation: Invocation): string {
  const typed = textOption(invocation, "at");
  if (typed === undefined) return new Date().toISOString();
  const time = readTime(typed);
  if (time) return time;
  throw new Failure(`--at cannot be "${typed}". Write a time such as 2027-01-05T09:00Z.`);
}

function assumptionsOf({ options }: Invocation): Assumptions | undefined {
  const typed = [options.assume ?? []].flat().map(String);
  if (!options.through && typed.length === 0) return undefined;
  const assumptions = new Map<string, string[]>();
  for (const item of typed) {
    const [, node, outcomes] = /^([^=]+)=(.+)$/.exec(item) ?? [];
    if (!node || !outcomes) throw new Failure(`--assume cannot be "${item}". Write NODE=OUTCOME, such as plan_eval=2.`);
    assumptions.set(node, [...(assumptions.get(node) ?? []), ...outcomes.split(",")]);
  }
  return assumptions;
}
