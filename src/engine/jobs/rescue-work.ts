import type { JobEnded } from "../../core/facts.ts";
import type { RefUpdate } from "../../core/git-terms.ts";
import type { JobFault } from "../../core/records.ts";
import type { Rescue, Surroundings } from "../runtime.ts";

/** Paid work is never thrown away: what its branch will not take is kept as a patch in the project's folder. */
export async function rescueWork(
  around: Surroundings,
  result: JobEnded & { update: RefUpdate },
  how: Rescue,
): Promise<JobEnded> {
  const workspaces = await around.workspaces();
  const { update } = result;
  const asPatch = async (fault: JobFault, why: string): Promise<JobEnded> => {
    const error = await around.filter.redact(`${why}\nThe changes are kept in patches/${result.job}.patch.`);
    return {
      ...result,
      update: undefined,
      patch: await workspaces.patch(update),
      ending: { kind: "failed", fault, error },
    };
  };
  if (how.kind === "give-up") return asPatch("stuck", `The push to ${update.branch} was refused:\n${how.reason}`);
  // A merge would bring back what the branch's owner threw away.
  if (result.onPull && (await workspaces.wasRewritten(update)))
    return asPatch("stuck", `Nothing was committed, as ${update.branch} was force-pushed or deleted meanwhile.`);

  const merged = await workspaces.catchUp(update, { withDefault: how.kind === "refused" && !result.onPull });
  if (merged.kind === "merged") return { ...result, update: merged.update };
  const files = merged.files.slice(0, 20).join(", ");
  if (how.kind === "refused") {
    return asPatch("stuck", `The push to ${update.branch} was refused, and the default branch conflicts in ${files}.`);
  }
  return asPatch(
    "conflict",
    `While the job ran, others changed ${files} on ${update.branch} in a way that conflicts, so none of its changes are on the branch. Do the work again on the files as they are now.`,
  );
}
