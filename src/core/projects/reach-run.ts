import type { Command, Settings } from "../definitions.ts";
import { type Draft, nodeOf, say, tell } from "../draft.ts";
import type { JobEnding } from "../facts.ts";
import { blockProject } from "../gates/open-gate.ts";
import { queuePhase } from "../jobs/queue-job.ts";
import { reportFile } from "../layout.ts";
import type { RunNode } from "../nodes/graph/run.ts";
import { indent } from "../plain-text.ts";
import type { Job, Project } from "../records.ts";
import { titleOf } from "../title.ts";
import { enter } from "./move-project.ts";

export function commandOf({ command }: RunNode, settings: Settings): Command | undefined {
  return command.kind === "own" ? command.command : settings[command.setting];
}

/**
 * Queues the node's command, if it has one. A check that has passed is queued too: people may have pushed
 * to the branch since, and only the job sees its files.
 */
export function reachRun(draft: Draft, project: Project, node: RunNode): void {
  if (commandOf(node, draft.definitions.settings)) {
    queuePhase(draft, project, {});
    return;
  }
  project.progress.check = undefined;
  say(draft, project.id, `${node.id} skipped as no check is set`);
  followExit(draft, project, node, { code: 0 });
}

/** Saves a command's output as its node's report. */
export function recordExit(draft: Draft, job: Job, exit: Extract<JobEnding, { kind: "exited" }>): void {
  const { command, code, output, fingerprint } = exit;
  const project = draft.projects.get(job.project ?? "");
  const node = project && nodeOf(draft, project);
  const report = (node?.kind === "run" && node.output) || `${job.node}.md`;
  const result = `\`${titleOf(command, 200)}\` exited with code ${code}.`;
  const last = project?.progress.check;
  const isRepeat = fingerprint !== undefined && last?.command === command && last.fingerprint === fingerprint;
  const wasSkipped = isRepeat && last.exit_code === 0 && last.report === report;
  const isHopeless = isRepeat && last.exit_code !== 0 && code !== 0;
  if (!wasSkipped) draft.files.set(reportFile(job.project ?? "", report), { text: `${result}\n\n${indent(output)}\n` });
  Object.assign(job, { status: "completed", exit_code: code, report, result });
  if (project && node?.kind === "run" && node.command.kind === "setting") {
    project.progress.check = {
      command,
      exit_code: code,
      report,
      fingerprint: isHopeless ? undefined : fingerprint,
      stale: false,
    };
  }
  if (isHopeless) {
    const error =
      "The check failed again, and no file has changed since it last did, so another round would only cost money. The cause may be `setup`, `check` or the sandbox. Approving runs it again, and sends any failure back with your advice.";
    Object.assign(job, { status: "failed", fault: "stuck", error });
  }
  tell(draft, job, code === 0 ? "passed" : `exited with code ${code}`);
}

export function followExit(
  draft: Draft,
  project: Project,
  node: RunNode,
  { code, report }: { code: number; report?: string },
): void {
  const branchFor = (wanted: number | "failure") => node.branches.find(({ exitCode }) => exitCode === wanted);
  const next = (branchFor(code) ?? (code === 0 ? undefined : branchFor("failure")))?.next ?? node.next;
  if (next !== undefined || (code === 0 && node.branches.length === 0)) enter(draft, project, next);
  else {
    const summary = `The command exited with code ${code}, and ${node.id} has no branch for that. Approving runs it again.`;
    blockProject(draft, project, {
      title: `${node.id} exited with code ${code}`,
      summary,
      reports: report ? [report] : [],
    });
  }
}
