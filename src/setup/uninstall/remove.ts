import { rmSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../../core/digest.ts";
import { EXIT, Failure, messageOf } from "../../core/failure.ts";
import type { FileChange, RefUpdate } from "../../core/git-terms.ts";
import { progressFile, recordFile } from "../../core/layout.ts";
import { editDocument } from "../../files/edit-document.ts";
import { removeNotes } from "../agent-notes.ts";
import { STATE_WORKFLOW } from "../state-branch.ts";
import type { Removal, Site } from "./plan-removal.ts";

const FAREWELL =
  "Forgeline was uninstalled, so this gate is closed unanswered. Its state and any work branch are kept.";

/**
 * The order matters. A workflow that still ran would open the gates again, and a gate that was closed while the state
 * still pointed at it would count as rejected. A second run finishes whatever a first one left.
 */
export async function remove(site: Site, removal: Removal): Promise<void> {
  const { checkout, forge } = site;
  for (const { id, path } of removal.running) {
    await forge?.admin.disableWorkflow(id).catch((error) => {
      throw new Failure(`Could not disable ${path}, so nothing was removed. ${messageOf(error)}`);
    });
  }
  await detachGates(site, removal);
  for (const { number } of removal.threads) {
    await forge?.edit(number, { state: "closed" });
    await forge?.comment(number, FAREWELL);
  }
  for (const path of removal.files) rmSync(join(checkout.root, path), { recursive: true, force: true });
  if (removal.notes) removeNotes(checkout.root);
  // The lease spares a branch that has gained commits since it was listed.
  await publish(
    site,
    removal.merged.map(({ branch, head }) => ({ branch, from: head })),
  );
}

/** The gates stay open in the state, and are shown afresh if Forgeline comes back. */
async function detachGates(site: Site, { threads, stateWorkflow }: Removal): Promise<void> {
  const { checkout, snapshot } = site;
  const closes = (number: number | undefined) => threads.some((thread) => thread.number === number);
  const edits = new Map<string, Record<string, unknown>>();
  for (const { id, issue, pull, marker } of snapshot.state.gates.values()) {
    // With its old marker, a gate would adopt the closed issue.
    const unshown = { issue: undefined, pull: undefined, url: undefined, acting: undefined, marker: digest(marker) };
    if (closes(issue ?? pull)) edits.set(recordFile("gates", id), unshown);
  }
  for (const { id, progress } of snapshot.state.projects.values())
    if (closes(progress.pull?.number)) edits.set(progressFile(id), { pull: undefined });

  const files = new Map<string, FileChange>(stateWorkflow ? [[STATE_WORKFLOW, null]] : []);
  for (const [path, bytes] of await snapshot.readState([...edits.keys()]))
    files.set(`${snapshot.root}/${path}`, { text: editDocument(bytes, edits.get(path) ?? {}) });
  if (files.size === 0) return;
  const to = await checkout.commit({ parent: snapshot.commit, message: "squad: uninstalled\n\n[skip ci]", files });
  await publish(site, [{ branch: snapshot.branch, from: snapshot.commit, to }]);
}

async function publish({ checkout }: Site, updates: RefUpdate[]): Promise<void> {
  if (updates.length === 0) return;
  const publication = await checkout.publish(updates);
  if (publication.kind === "landed") return;
  const names = updates.map(({ branch }) => branch).join(", ");
  const why = publication.kind === "raced" ? "Something moved there since the list was made." : publication.reason;
  throw new Failure(`Could not update ${names}. ${why}\nRun uninstall again to remove the rest.`, {
    exit: publication.kind === "raced" ? EXIT.conflict : EXIT.failed,
  });
}
