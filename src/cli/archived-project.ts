import { progressFile, projectFile } from "../core/layout.ts";
import type { Project } from "../core/records.ts";
import { archivedFiles } from "../store/find-archived.ts";
import { gatherState, recordFiles } from "../store/gather-state.ts";
import { parseCache } from "../store/parse-cache.ts";
import type { Repository } from "../store/repository.ts";
import type { Snapshot } from "../store/snapshot.ts";

/** The newest archived project of that id, unless a live one has taken the id since. */
export async function archivedProject(
  repository: Repository,
  snapshot: Snapshot,
  id: string,
): Promise<Project | undefined> {
  const { state, root, definitions } = snapshot;
  if (state.files.has(projectFile(id))) return undefined;
  const own = await archivedFiles(repository, snapshot, id);
  const files = new Map([...own].filter(([name]) => name === projectFile(id) || name === progressFile(id)));
  const wanted = recordFiles(
    files,
    [...files.keys()].map((name) => `${root}/${name}`),
  );
  const lookup = await parseCache(repository)(wanted);
  return gatherState({ root, files, wanted, lookup, definitions }).state.projects.get(id);
}
