import { Failure } from "../core/failure.ts";
import type { Problem } from "../core/problem.ts";
import { validate, validateWithoutSettings } from "../engine/operations/validate.ts";
import { openCheckout } from "../store/git/open-checkout.ts";
import { WORKING_TREE } from "../store/repository.ts";
import type { Invocation } from "./command.ts";
import { type Copy, openCopy } from "./open/copy.ts";

/** Every problem in the files. There is no copy when one of them keeps all else from being read. */
export async function findProblems(
  invocation: Invocation,
  { tryEdits }: { tryEdits: boolean },
): Promise<{ findings: Problem[]; copy?: Copy }> {
  try {
    const copy = await openCopy(invocation, { tryEdits });
    return { findings: await validate(copy.snapshot), copy };
  } catch (error) {
    if (!(error instanceof Failure) || error.findings.length === 0) throw error;
    const checkout = await openCheckout(invocation.cwd, { local: invocation.options.local === true });
    const commit = (!tryEdits && (await checkout.tip(checkout.defaultBranch))) || WORKING_TREE;
    return { findings: [...error.findings, ...(await validateWithoutSettings(checkout, commit))] };
  }
}
