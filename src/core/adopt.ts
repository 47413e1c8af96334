import { type Draft, say } from "./draft.ts";
import type { Listing } from "./git-terms.ts";
import { projectFile } from "./layout.ts";

/**
 * Copies a project that was merged to the default branch onto the state branch. That happens once, so it stays
 * gone if it is later deleted or archived there. The next turn reads it as a new project.
 */
export function adoptIncoming(draft: Draft, incoming: Listing): void {
  for (const path of incoming.keys()) {
    const folder = path.split("/")[0] ?? "";
    if (path !== projectFile(folder) || draft.control.adopted.includes(path)) continue;
    draft.control.adopted.push(path);
    if (draft.before.files.has(path)) {
      say(draft, folder, "not adopted from the default branch, as the name is taken");
      continue;
    }
    for (const [file, blob] of incoming) if (file.startsWith(`${folder}/`)) draft.files.set(file, { blob });
    say(draft, folder, "adopted from the default branch");
  }
}
