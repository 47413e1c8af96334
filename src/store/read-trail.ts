import { Failure } from "../core/failure.ts";
import type { Listing } from "../core/git-terms.ts";
import { reportFile, trailFolder } from "../core/layout.ts";
import type { Project, Visit } from "../core/records.ts";
import type { Repository } from "./repository.ts";

/** Every visit of a project, each with its whole result. `files` lists its folder, as the state's does. */
export async function readTrail(repository: Repository, files: Listing, { id, progress }: Project): Promise<Visit[]> {
  const read = async (paths: string[]) => {
    const blobs = await repository.read(paths.flatMap((path) => files.get(path) ?? []));
    return (path: string) => blobs.get(files.get(path) ?? "")?.toString();
  };
  const pages = [...files.keys().filter((path) => path.startsWith(trailFolder(id)))].sort();
  const pageText = await read(pages);
  const visits = [
    ...pages.flatMap((path) => visitsIn(path, pageText(path) ?? "")),
    ...progress.trail.filter(({ number }) => number === undefined),
  ];
  const resultText = await read(visits.flatMap(({ file }) => (file ? reportFile(id, file) : [])));
  return visits.map(({ file, ...visit }) => ({
    ...visit,
    result: (file && resultText(reportFile(id, file))?.trimEnd()) || visit.result,
  }));
}

/** A line that opens with a brace is a visit, and any other is a fence or a person's note. */
function visitsIn(path: string, text: string): Visit[] {
  return text.split("\n").flatMap((line, index) => {
    if (!line.startsWith("{")) return [];
    try {
      const visit = JSON.parse(line);
      if (typeof visit.node === "string" && typeof visit.at === "string") return [visit];
    } catch {}
    throw new Failure(
      `${path}:${index + 1}: This is not one line of JSON with a "node" and an "at". Mend or delete it.`,
    );
  });
}
