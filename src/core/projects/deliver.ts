import type { Draft } from "../draft.ts";
import { type Job, todoIdOf } from "../records.ts";
import { slugOf } from "../title.ts";
import { requestProject } from "./request-project.ts";

const DELIVERY_WORKFLOW = "deliver";

/**
 * Brings the file changes of a job outside any project to a pull request. That is a small project of its own, so
 * tests, reviews, conflicts and CI take the path that they take for any other.
 */
export function deliver(draft: Draft, job: Job, goal: string): string | undefined {
  if (!job.work || job.delivery) return job.delivery;
  const slug = job.cause === "todo" ? slugOf(todoIdOf(job) ?? job.id) : undefined;
  const by = job.by?.startsWith("@") ? job.by : undefined;
  const project = requestProject(draft, {
    kind: "project-requested",
    key: `${job.id} ${job.queued}`,
    goal,
    slug,
    by,
    workflow: DELIVERY_WORKFLOW,
  });
  if (!project) {
    job.result += `\n\nIts changes are on ${job.work}. No pull request was opened, as there is no workflow "${DELIVERY_WORKFLOW}".`;
    return undefined;
  }
  project.bot = job.bot;
  project.progress.branch = job.work;
  const work = [...(draft.definitions.workflows.get(DELIVERY_WORKFLOW)?.nodes.values() ?? [])].find(
    ({ kind }) => kind === "task",
  );
  project.progress.trail.unshift({
    node: work?.id ?? project.phase,
    at: job.queued,
    by: job.bot,
    result: job.result.slice(0, 2000),
  });
  job.delivery = project.id;
  return project.id;
}
