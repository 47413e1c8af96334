import { ARCHIVE_AFTER_MS, isOlder } from "../deadlines.ts";
import { type Draft, jobsOf, say } from "../draft.ts";
import { archiveFile } from "../layout.ts";
import { hasEnded } from "../records.ts";

/** Moves long-finished projects to where ticks do not read. */
export function archiveProjects(draft: Draft): void {
  const endings = new Map<string, string>();
  for (const project of draft.projects.values()) {
    const { ended } = project.progress;
    const isQuiet = !draft.story.some((line) => line.subject === project.id) && jobsOf(draft, project).length === 0;
    if (ended && hasEnded(project) && isOlder(ended, ARCHIVE_AFTER_MS, draft.now) && isQuiet) {
      endings.set(project.id, ended);
    }
  }
  if (endings.size === 0) return;

  for (const [path, blob] of draft.before.files) {
    const ended = endings.get(path.slice(0, path.indexOf("/")));
    if (!ended) continue;
    draft.files.set(path, null);
    draft.files.set(archiveFile(ended, "projects", path), { blob });
  }
  for (const id of endings.keys()) draft.projects.delete(id);
  say(draft, undefined, `archived ${endings.size} finished ${endings.size === 1 ? "project" : "projects"}`);
}
