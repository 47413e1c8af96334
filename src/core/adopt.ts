import { type Draft, say } from "./draft.ts";
import type { Listing } from "./git-terms.ts";
import { INBOX, projectFile } from "./layout.ts";

/**
 * Copies a project or a todo that was merged to the default branch onto the state branch. That happens once, so it stays
 * gone if it is later deleted or archived there. The next turn reads it as new.
 */
export function adoptIncoming(draft: Draft, incoming: Listing): void {
  const adopted = new Set(draft.control.adopted);
  for (const [path, blob] of incoming) {
    const folder = path.split("/")[0] ?? "";
    // A project brings its todos along, and one that is merged later comes by itself.
    const isTodo =
      /^[^/]+\/todos\/[^/]+\.md$/.test(path) &&
      (folder === INBOX || incoming.has(projectFile(folder)) || draft.projects.has(folder));
    if ((path !== projectFile(folder) && !isTodo) || adopted.has(path)) continue;
    draft.control.adopted.push(path);
    const subject = isTodo ? `todo ${path.slice(path.lastIndexOf("/") + 1, -3)}` : folder;
    if (draft.before.files.has(path)) {
      say(draft, subject, "not adopted from the default branch, as the name is taken");
      continue;
    }
    if (isTodo) draft.files.set(path, { blob });
    else for (const [file, blob] of incoming) if (file.startsWith(`${folder}/`)) draft.files.set(file, { blob });
    say(draft, subject, "adopted from the default branch");
  }
}
