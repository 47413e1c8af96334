import { EXIT, Failure } from "../core/failure.ts";
import { ENGINE_FOLDER, reportFile } from "../core/layout.ts";
import type { Problem } from "../core/problem.ts";
import type { Gate } from "../core/records.ts";
import type { Checkout } from "../store/git/open-checkout.ts";
import { WORKING_TREE } from "../store/repository.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { isCheckedOut } from "./open/copy.ts";

/** `status` shows the working tree, but a run reads the branch. This names each `project.md` on which they differ. */
export async function unseenEdits(checkout: Checkout, { branch, root, state }: Snapshot): Promise<Problem[]> {
  if (!(await isCheckedOut(checkout, branch))) return [];
  const remedy = checkout.shared ? "Commit and push it" : "Commit it";
  const message = `This run did not see the file as it is in your checkout. ${remedy}, then run again.`;
  return [...(await checkout.list(WORKING_TREE, [root], [`${root}/${ENGINE_FOLDER}`]))].flatMap(([file, blob]) => {
    const path = file.slice(root.length + 1);
    const isUnseen = /^[^/]+\/project\.md$/.test(path) && state.files.get(path) !== blob;
    return isUnseen ? [{ file, line: 1, severity: "warning", message }] : [];
  });
}

/** Someone who edits a plan and then approves means the plan as they edited it. */
export async function refuseEditedReports(
  checkout: Checkout,
  { branch, root, state }: Snapshot,
  { project, reports }: Gate,
): Promise<void> {
  if (!project || reports.length === 0 || !(await isCheckedOut(checkout, branch))) return;
  const files = await checkout.list(
    WORKING_TREE,
    reports.map(({ name }) => `${root}/${reportFile(project, name)}`),
  );
  const [edited] = [...files].find(([file, blob]) => state.files.get(file.slice(root.length + 1)) !== blob) ?? [];
  if (!edited) return;
  const remedy = `${checkout.shared ? "Commit and push it" : "Commit it"}, then \`forgeline run\` opens a gate on the new text.`;
  throw new Failure(`${edited} is edited in your checkout, and the bots would get the old text. ${remedy}`, {
    exit: EXIT.refused,
  });
}
