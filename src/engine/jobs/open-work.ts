import { digest } from "../../core/digest.ts";
import { branchOf } from "../../core/layout.ts";
import type { Project } from "../../core/records.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Worktree } from "../../workspace/workspaces.ts";
import type { Surroundings } from "../runtime.ts";

/** A worktree on the project's work branch. A job that cannot write gets none of the default branch's conflicts. */
export async function openWork(
  around: Surroundings,
  project: Project,
  snapshot: Snapshot,
  writes: boolean,
): Promise<Worktree> {
  const workspaces = await around.workspaces();
  const branch = project.progress.branch ?? (writes ? await newBranch(around, project) : undefined);
  return workspaces.open({ branch, onConflict: writes ? "keep" : "skip", isState: snapshot.isState });
}

/** An earlier project of the same name may have left its branch, and rejected work must not come back. */
async function newBranch({ repository, read }: Surroundings, { id, progress }: Project): Promise<string> {
  await repository.fetch([branchOf(id)]);
  if (!(await repository.tip(branchOf(id)))) return branchOf(id);
  const ours = (await read({ fetch: true })).state.projects.get(id)?.progress.branch;
  return ours ?? branchOf(`${id}-${digest(progress.trail.at(-1)).slice(0, 6)}`);
}
