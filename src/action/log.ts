import { error as annotateError, info, setFailed, summary, warning } from "@actions/core";
import { Failure, messageOf } from "../core/failure.ts";
import { forRunnerLog } from "../core/plain-text.ts";
import { describeProblem, type Problem } from "../core/problem.ts";
import { describeProgress } from "../engine/describe-progress.ts";
import type { Progress } from "../engine/runtime.ts";
import { fenced } from "../github/text/inert.ts";
import { createSecretFilter } from "../secrets/create-filter.ts";
import type { SecretFilter } from "../secrets/secret-filter.ts";

/** GitHub drops a summary over 1 MiB, and a character may take three bytes. */
const MOST_SUMMARY = 300_000;

let filter = createSecretFilter(process.env);

export function maskWith(own: SecretFilter): void {
  filter = own;
}

function safe(text: string): string {
  return forRunnerLog(filter.mask(text));
}

export function log(text: string): void {
  info(safe(text));
}

export function logProgress(progress: Progress): void {
  if (progress.kind === "warning") warning(safe(progress.text));
  else if (progress.kind !== "said") log(describeProgress(progress));
}

export function annotate(problems: Problem[]): void {
  for (const { file, line, severity, message } of problems) {
    (severity === "error" ? annotateError : warning)(safe(message), { file, startLine: line });
  }
}

export async function writeSummary(markdown: string): Promise<void> {
  if (process.env.GITHUB_STEP_SUMMARY) await summary.addRaw(filter.mask(markdown).slice(0, MOST_SUMMARY), true).write();
}

export async function failStep(error: unknown): Promise<void> {
  const findings = error instanceof Failure ? error.findings : [];
  annotate(findings);
  setFailed(safe(messageOf(error)));
  await writeSummary(
    `### Forgeline stopped\n\n${fenced([...findings.map(describeProblem), messageOf(error)].join("\n"))}`,
  );
}
