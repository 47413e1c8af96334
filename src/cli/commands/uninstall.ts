import { EXIT, Failure } from "../../core/failure.ts";
import { shellWord } from "../../core/shell-word.ts";
import { titleOf } from "../../core/title.ts";
import { connectGitHub } from "../../engine/connect-github.ts";
import { AGENTS_FILE } from "../../setup/agent-notes.ts";
import { STATE_WORKFLOW } from "../../setup/state-branch.ts";
import { planRemoval, type Removal } from "../../setup/uninstall/plan-removal.ts";
import { remove } from "../../setup/uninstall/remove.ts";
import { openCheckout } from "../../store/git/open-checkout.ts";
import { type Snapshot, snapshotReader } from "../../store/snapshot.ts";
import { canAsk } from "../can-ask.ts";
import type { Run } from "../command.ts";
import { note, section } from "../print.ts";

const NO_TOKEN =
  "There is no token, so the gates on GitHub stay open, the workflows run until you push their removal, and squashed branches look unmerged. Run uninstall again with GH_TOKEN set.";

export const uninstall: Run = async (invocation) => {
  const checkout = await openCheckout(invocation.cwd);
  const { forge, onGitHub } = await connectGitHub(checkout, invocation.env);
  const snapshot = await snapshotReader(checkout)({ fetch: true });
  refuseWhileRunning(snapshot);
  const site = { checkout, snapshot, forge };
  const removal = await planRemoval(site);

  const [goes, stays] = [describeRemoval(removal, snapshot), describeKept(removal, snapshot)];
  const data = (removed: boolean) => ({
    removed,
    files: removal.files,
    disabled: removal.running.map(({ path }) => path),
    gates: removal.threads.map(({ number, kind, title, url }) => ({ id: number, kind, title, url })),
    branches: removal.merged.map(({ branch }) => branch),
    kept_branches: removal.keptBranches,
  });
  const blind = onGitHub && !forge && { exit: EXIT.unknown, error: NO_TOKEN };
  if (goes.length === 0) return { text: "There is nothing to remove.", data: data(false), ...blind };

  const list = [...goes, ...stays, ...(blind ? [NO_TOKEN] : [])].join("\n\n");
  const asks = canAsk(invocation);
  if (asks || invocation.options.yes) note(`${list}\n`);
  if (!invocation.options.yes && !(asks && (await confirmed()))) {
    const suggested = asks ? [] : ["forgeline uninstall --yes"];
    return { text: asks ? "" : list, data: data(false), exit: EXIT.refused, error: "Nothing was removed.", suggested };
  }
  await remove(site, removal);
  const commit = removal.files.length > 0 || removal.notes ? " Commit and push the changes to the files." : "";
  const secrets = onGitHub ? " The repository's secrets are yours to delete." : "";
  return { text: `Removed.${commit}${secrets}`, data: data(true), ...blind };
};

async function confirmed(): Promise<boolean> {
  const { confirm } = await import("@clack/prompts");
  return (await confirm({ message: "Go ahead?", initialValue: false })) === true;
}

/** A job that ends later would open its gates again. */
function refuseWhileRunning({ state }: Snapshot): void {
  const job = state.jobs.values().find(({ status }) => status === "running");
  if (!job) return;
  throw new Failure(`The job ${job.id} is running. Pause the squad, then let the job end or abort it.`, {
    exit: EXIT.refused,
    suggested: ["forgeline pause", `forgeline job abort ${shellWord(job.id)}`],
  });
}

function describeRemoval({ running, files, notes, stateWorkflow, threads, merged }: Removal, { branch }: Snapshot) {
  const deleted = [
    ...files,
    ...(notes ? [`Forgeline's lines in ${AGENTS_FILE}`] : []),
    ...(stateWorkflow ? [`${STATE_WORKFLOW} on ${branch}`] : []),
  ];
  return [
    ...section("Workflows to disable on GitHub", running.map(({ path }) => path).join("\n")),
    ...section("Gates to close", threads.map(({ number, title }) => `#${number} ${titleOf(title, 70)}`).join("\n")),
    ...section("Files to delete", deleted.join("\n")),
    ...section("Merged branches to delete", merged.map(({ branch }) => branch).join("\n")),
  ];
}

function describeKept({ keptBranches, shared }: Removal, { root, branch, definitions }: Snapshot): string[] {
  const kept = [
    `The state, in ${root}/ on ${branch}`,
    `forgeline.yml, ${definitions.settings.home}/ and their schemas`,
    ...keptBranches.map((name) => `The branch ${name}`),
    ...shared.map((path) => `${path}, which is yours. Take the Forgeline step out of it`),
  ];
  return section("To keep", kept.join("\n"));
}
