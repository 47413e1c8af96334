import type { Listing } from "../core/git-terms.ts";
import { ARCHIVE_FOLDER, archiveDay, EVENTS_FOLDER, progressFile } from "../core/layout.ts";
import type { Contents } from "../files/read-file.ts";
import { parseCache } from "./parse-cache.ts";
import type { Repository } from "./repository.ts";
import type { Snapshot } from "./snapshot.ts";

/** The archive's files, newest day first. `name` is the path below the table's folder. */
export async function listArchive(repository: Repository, { commit, root }: Snapshot, table: string) {
  const folder = `${root}/${ARCHIVE_FOLDER}`;
  const listing = commit
    ? await repository.list(commit, [folder], [`${root}/${EVENTS_FOLDER}`])
    : new Map<string, string>();
  return [...listing].reverse().flatMap(([path, blob]) => {
    const [, , , found, ...name] = path.slice(folder.length + 1).split("/");
    return found === table ? [{ path, blob, name: name.join("/") }] : [];
  });
}

/** Finished jobs or gates whose id passes `wanted`, newest day first. */
export async function findArchived<K extends "jobs" | "gates">(
  repository: Repository,
  snapshot: Snapshot,
  { table, wanted, most }: { table: K; wanted(id: string): boolean; most: number },
): Promise<Contents[K][]> {
  const files = (await listArchive(repository, snapshot, table)).filter(({ name }) => wanted(name.slice(0, -3)));
  // A day's files are not in the order of time, so the last day that is needed is read whole.
  const lastDay = files[most - 1]?.path.replace(/[^/]+$/, "");
  const chosen = files.filter(({ path }, index) => index < most || (lastDay && path.startsWith(lastDay)));
  if (chosen.length === 0) return [];
  const [contents, { readFile }] = await Promise.all([
    repository.read(chosen.map(({ blob }) => blob)),
    import("../files/read-file.ts"),
  ]);
  const records = chosen.flatMap(({ path, blob }) => readFile(table, path, contents.get(blob) as Buffer).value ?? []);
  return (records as Contents[K][]).sort((a, b) => ((a.ended ?? "") < (b.ended ?? "") ? 1 : -1)).slice(0, most);
}

/** The files of the newest archived project of that id, by the paths that they had in the state folder. */
export async function archivedFiles(repository: Repository, snapshot: Snapshot, id: string): Promise<Listing> {
  const own = (await listArchive(repository, snapshot, "projects")).filter(({ name }) => name.startsWith(`${id}/`));
  const dayOf = ({ path, name }: (typeof own)[number]) => path.slice(0, -name.length);
  const [newest] = own.map(dayOf);
  return new Map(own.filter((file) => dayOf(file) === newest).map(({ name, blob }) => [name, blob]));
}

/** The archived project that a request started, among those that ended on the day of `since` or later. */
export async function findArchivedRequest(
  repository: Repository,
  snapshot: Snapshot,
  { key, since }: { key: string; since: string },
): Promise<string | undefined> {
  const oldest = `${snapshot.root}/${archiveDay(since)}`;
  const idOf = (name: string) => name.slice(0, name.indexOf("/"));
  const files = (await listArchive(repository, snapshot, "projects")).filter(
    ({ path, name }) => path >= oldest && name === progressFile(idOf(name)),
  );
  const lookup = await parseCache(repository)(files.map((file) => ({ ...file, kind: "progress" })));
  const found = files.find(({ path }) => lookup("progress", path)?.value?.request === key);
  return found && idOf(found.name);
}
