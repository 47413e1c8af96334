import { stripVTControlCharacters } from "node:util";
import type { Octokit } from "@octokit/rest";
import type { Check } from "../forge.ts";
import { nothingOn } from "./refusal.ts";

const LOG_TAIL_CHARACTERS = 8000;

type Repo = { owner: string; repo: string };

export async function readChecks(octokit: Octokit, repo: Repo, commit: string): Promise<Check[]> {
  const page = { ...repo, per_page: 100 };
  const [checkRuns, statuses, workflowRuns] = await Promise.all([
    octokit.paginate(octokit.checks.listForRef, { ...page, ref: commit, filter: "latest" }),
    octokit.paginate(octokit.repos.listCommitStatusesForRef, { ...page, ref: commit }),
    octokit.paginate(octokit.actions.listWorkflowRunsForRepo, { ...page, head_sha: commit }),
  ]);

  // GitHub's "latest" is for each suite, and every run of a workflow is a new suite. Two workflows may share a job name.
  const triggerOf = (run: (typeof workflowRuns)[number]) => `${run.workflow_id} ${run.event}`;
  const triggers = new Map(workflowRuns.map((run) => [run.check_suite_id, triggerOf(run)]));
  return [
    ...latest(checkRuns, (run) => `${run.app?.id} ${triggers.get(run.check_suite?.id)} ${run.name}`).map(
      (run): Check => ({
        id: run.id,
        source: run.app?.slug === "github-actions" ? "actions" : "app",
        name: run.name,
        state: run.status === "completed" ? stateOf(run.conclusion) : "pending",
        url: run.html_url ?? undefined,
        summary: [run.output.title, run.output.summary].filter(Boolean).join("\n") || (run.conclusion ?? run.status),
      }),
    ),
    ...latest(statuses, (status) => status.context.toLowerCase()).map(
      (status): Check => ({
        id: status.id,
        source: "status",
        name: status.context,
        state: stateOf(status.state),
        url: status.target_url ?? undefined,
        summary: status.description || status.state,
      }),
    ),
    ...latest(workflowRuns, triggerOf)
      .filter((run) => run.status === "action_required" || run.conclusion === "action_required")
      .map(
        (run): Check => ({
          id: run.id,
          source: "actions",
          name: run.name ?? run.path,
          state: "needs-approval",
          url: run.html_url,
          summary: "This workflow run waits for approval from someone with write access.",
        }),
      ),
  ];
}

export async function readCheckLog(octokit: Octokit, repo: Repo, check: Check): Promise<string> {
  if (check.source !== "actions" || check.state !== "failed") return check.summary;
  // An Actions job has the id of its check run.
  const log = await octokit.actions
    .downloadJobLogsForWorkflowRun({ ...repo, job_id: check.id })
    .catch(nothingOn(403, 404, 410));
  return (typeof log?.data === "string" && tailOf(log.data)) || check.summary;
}

function tailOf(log: string): string {
  // What follows the last error is the runner cleaning up.
  const lastError = log.lastIndexOf("##[error]");
  const end = lastError < 0 ? -1 : log.indexOf("\n", lastError);
  const text = stripVTControlCharacters(end < 0 ? log : log.slice(0, end)).replace(/^\d{4}-[\d-]+T[\d:.]+Z /gm, "");
  const tail = text.trimEnd().slice(-LOG_TAIL_CHARACTERS);
  return tail.length < LOG_TAIL_CHARACTERS ? tail : tail.slice(tail.indexOf("\n") + 1);
}

function stateOf(outcome: string | null): Check["state"] {
  // A check that was cancelled or went stale has said nothing about the code.
  if (outcome === "pending" || outcome === "cancelled" || outcome === "stale") return "pending";
  if (outcome === "action_required") return "needs-approval";
  return outcome === "success" || outcome === "neutral" || outcome === "skipped" ? "passed" : "failed";
}

function latest<T extends { id: number }>(items: T[], keyOf: (item: T) => string): T[] {
  return [...new Map(items.toSorted((a, b) => a.id - b.id).map((item) => [keyOf(item), item])).values()];
}
