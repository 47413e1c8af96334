import { type Draft, say } from "./draft.ts";
import type { Listing } from "./git-terms.ts";
import { INBOX, projectFile } from "./layout.ts";

/**
 * Copies a project or a todo that was merged to the default branch onto the state branch. That happens once, so it stays
 * gone if it is later deleted or archived there. The next turn reads it as new.
 */
export function adoptIncoming(draft: Draft, incoming: Listing): void {
  const adopted = new Set(draft.control.adopted);
  for (const path of incoming.keys()) {
    const folder = path.split("/")[0] ?? "";
    // A project brings its todos along, and one that is merged later comes by itself.
    const isTodo =
      /^[^/]+\/todos\/[^/]+\.md$/.test(path) &&
      (folder === INBOX || incoming.has(projectFile(folder)) || draft.projects.has(folder));
    if ((path !== projectFile(folder) && !isTodo) || adopted.has(path)) continue;
    draft.control.adopted.push(path);
    if (draft.before.files.has(path)) {
      say(draft, folder, "not adopted from the default branch, as the name is taken");
      continue;
    }
    for (const [file, blob] of incoming)
      if (isTodo ? file === path : file.startsWith(`${folder}/`)) draft.files.set(file, { blob });
    say(draft, folder, "adopted from the default branch");
  }
}
