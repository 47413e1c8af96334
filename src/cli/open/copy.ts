import { type Checkout, openCheckout } from "../../store/git/open-checkout.ts";
import { cacheFileOf } from "../../store/parse-cache.ts";
import { WORKING_TREE } from "../../store/repository.ts";
import { type Snapshot, snapshotReader } from "../../store/snapshot.ts";
import type { Invocation } from "../command.ts";

/** The newest copy of the state that is at hand, for a command that only reads. */
export interface Copy {
  checkout: Checkout;
  snapshot: Snapshot;
  /** Which copy it is, in words. */
  source: string;
}

/** Whether the working tree holds the newest copy of the branch that is at hand. */
export async function isCheckedOut(checkout: Checkout, branch: string): Promise<boolean> {
  return checkout.currentBranch === branch && !(checkout.shared && (await checkout.isBehind(branch)));
}

export async function newestOf(checkout: Checkout, branch: string): Promise<string | undefined> {
  return (await isCheckedOut(checkout, branch)) ? WORKING_TREE : checkout.tip(branch);
}

/** `tryEdits` takes the definitions from the working tree, whichever copy the state comes from. */
export async function openCopy(
  { cwd, options }: Invocation,
  { tryEdits = false }: { tryEdits?: boolean | "unless-shared" } = {},
): Promise<Copy> {
  const checkout = await openCheckout(cwd, { local: options.local === true });
  const read = snapshotReader(checkout, {
    cacheFile: cacheFileOf(checkout),
    definitionsAt: (tryEdits === "unless-shared" ? !checkout.shared : tryEdits) ? WORKING_TREE : undefined,
    commitOf: (branch) => newestOf(checkout, branch),
  });
  const snapshot = await read({ fetch: options.fetch === true });
  const branch = checkout.shared ? `origin/${snapshot.branch}, as last fetched` : `the branch ${snapshot.branch}`;
  return { checkout, snapshot, source: snapshot.commit === WORKING_TREE ? "the working tree" : branch };
}
