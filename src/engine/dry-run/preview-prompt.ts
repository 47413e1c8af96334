import { modelFacts } from "../../agent/models/model-facts.ts";
import { canWrite } from "../../core/jobs/can-write.ts";
import type { Job } from "../../core/records.ts";
import type { GitRepository } from "../../store/git/git-repository.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { gitWorkspaces } from "../../workspace/git-workspaces.ts";
import { assignmentOf, briefJob } from "../jobs/brief-job.ts";
import { modelFor } from "../jobs/model-for.ts";

/** With no key there may be no telling which model will run. The window only decides where huge reports are cut. */
const USUAL_WINDOW = 200_000;

/** The prompt that a job would get, from the branches that are at hand. */
export async function previewPrompt(repository: GitRepository, job: Job, snapshot: Snapshot, env: NodeJS.ProcessEnv) {
  const assignment = assignmentOf(job, snapshot);
  const { settings } = snapshot.definitions;
  const choice = modelFor(assignment.bot, settings, env);
  const facts = choice.kind === "chosen" ? await modelFacts(choice, settings) : undefined;
  const contextWindow = facts?.contextWindow ?? USUAL_WINDOW;

  const { branch } = assignment.project.progress;
  if (!branch || !(await repository.tip(branch)))
    return briefJob(assignment, snapshot, { changed: [], conflicts: [], contextWindow });
  const onConflict = canWrite(assignment.bot) ? "keep" : "skip";
  const worktree = await gitWorkspaces({ ...repository, fetch: async () => {} }).open({
    branch,
    onConflict,
    isState: snapshot.isState,
  });
  try {
    const changed = await worktree.changes("branch");
    return await briefJob(assignment, snapshot, { changed, conflicts: worktree.conflicts, contextWindow });
  } finally {
    await worktree.close();
  }
}
