import type { RefUpdate } from "../../core/git-terms.ts";
import type { Plan } from "../../core/plan.ts";
import type { Repository } from "../../store/repository.ts";

/**
 * The deletions that go in the same push as the plan, since no later run would know that they are owed. A branch that
 * has gained commits is spared, and one that is already gone needs nothing.
 */
export async function spentBranches(repository: Repository, { effects, updates }: Plan): Promise<RefUpdate[]> {
  const spent = effects
    .filter((effect) => effect.kind === "delete-branch")
    .filter(({ branch }) => !updates.some((update) => update.branch === branch));
  if (spent.length === 0) return [];
  await repository.fetch(spent.map(({ branch }) => branch));
  const deletions = new Map<string, RefUpdate>();
  for (const { branch, head } of spent) {
    if ((await repository.tip(branch)) === head) deletions.set(branch, { branch, from: head });
  }
  return [...deletions.values()];
}
