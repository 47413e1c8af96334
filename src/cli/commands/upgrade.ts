import { version } from "../../../package.json";
import { Failure } from "../../core/failure.ts";
import { SETTINGS_FILE } from "../../core/layout.ts";
import { STATE_WORKFLOW } from "../../setup/state-branch.ts";
import { diffToShipped, type FileOutcome, upgrade as upgradeFiles } from "../../setup/upgrade.ts";
import { stateBranchWorkflow } from "../../setup/workflow-files.ts";
import { type Run, textOption } from "../command.ts";
import { type Copy, openCopy } from "../open/copy.ts";
import { PACKAGE_DIR } from "../package-dir.ts";
import { section } from "../print.ts";

export const upgrade: Run = async (invocation) => {
  // Reading the state refuses a format that is newer than this version's, before any file is touched.
  const copy = await openCopy(invocation, { tryEdits: true });
  const { checkout, snapshot } = copy;
  if (!snapshot.defined.has(SETTINGS_FILE)) {
    throw new Failure(`There is no ${SETTINGS_FILE}, so there is nothing to upgrade.`, {
      suggested: ["forgeline init"],
    });
  }
  const dryRun = invocation.options["dry-run"] === true;
  const result = upgradeFiles({
    root: checkout.root,
    packageDir: PACKAGE_DIR,
    version,
    defaultBranch: checkout.defaultBranch,
    settings: snapshot.definitions.settings,
    action: textOption(invocation, "action"),
    dryRun,
  });

  const files = [...result.files, ...(await stateWorkflow(copy))];
  const edited = files.filter((file) => file.outcome === "edited");
  const repointed = edited.filter((file) => file.repointed);
  const having = (outcome: FileOutcome["outcome"]) => files.filter((file) => file.outcome === outcome);
  const list = (heading: string, some: FileOutcome[]) => section(heading, some.map(({ path }) => path).join("\n"));
  const changes = having("added").length + having("refreshed").length + repointed.length;
  const done = dryRun ? "Nothing was written." : "Look over the changes, then commit and push them.";
  const { format } = snapshot.state.control;
  const text = [
    ...edited.map(({ diff }) => diff.trimEnd()),
    ...list(dryRun ? "Would refresh" : "Refreshed", having("refreshed")),
    ...list(dryRun ? "Would add" : "Added", having("added")),
    ...list("Edited, so kept. The diffs above lead from yours to the shipped ones", edited),
    ...list(`${dryRun ? "Would change" : "Changed"} only the Action's address in`, repointed),
    ...list("Deleted, and left so. `forgeline init` restores them", having("deleted")),
    ...list("No longer shipped. Delete what you do not use", having("retired")),
    ...(result.keptAddress ? [`The workflows still run ${result.source.uses}. Give --action to change that.`] : []),
    `Forgeline ${version}, state format ${format}. ${changes > 0 ? done : "No file needs refreshing."}`,
  ];
  return {
    text: text.join("\n\n"),
    data: { from: result.from, version, format, action: result.source.uses, dry_run: dryRun, files },
    suggested: changes > 0 && !dryRun ? ["forgeline validate"] : [],
  };
};

/** A separate state branch is not checked out, so a difference there is only shown. */
async function stateWorkflow({ checkout, snapshot: { branch } }: Copy): Promise<FileOutcome[]> {
  const tip = await checkout.tip(branch);
  const blob = tip && (await checkout.list(tip, [STATE_WORKFLOW])).get(STATE_WORKFLOW);
  if (!blob) return [];
  const [found, shipped] = [`${(await checkout.read([blob])).get(blob)}`, stateBranchWorkflow(branch)];
  const path = `${branch}:${STATE_WORKFLOW}`;
  if (found === shipped) return [{ path, outcome: "current" }];
  return [{ path, outcome: "edited", diff: diffToShipped(path, found, shipped), repointed: false }];
}
