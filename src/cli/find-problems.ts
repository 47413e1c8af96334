import { Failure } from "../core/failure.ts";
import { describeProblem, type Problem } from "../core/problem.ts";
import { validate } from "../engine/operations/validate.ts";
import { validateSoundPart } from "../engine/operations/validate-sound-part.ts";
import { openCheckout } from "../store/git/open-checkout.ts";
import { WORKING_TREE } from "../store/repository.ts";
import type { Invocation } from "./command.ts";
import { type Copy, newestOf, openCopy } from "./open/copy.ts";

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
    const definitionsAt = (!tryEdits && (await checkout.tip(checkout.defaultBranch))) || WORKING_TREE;
    const rest = await validateSoundPart(checkout, { definitionsAt, commitOf: (branch) => newestOf(checkout, branch) });
    const once = new Map([...error.findings, ...rest].map((problem) => [describeProblem(problem), problem]));
    // The file that stopped the reading stays first, with its problems together.
    const byFile = Map.groupBy(once.values(), ({ file }) => file);
    return { findings: [...byFile.values()].flatMap((own) => own.sort((a, b) => a.line - b.line)) };
  }
}
