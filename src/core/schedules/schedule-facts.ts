import { digest } from "../digest.ts";
import type { Listing } from "../git-terms.ts";
import { reportFile } from "../layout.ts";
import type { Schedule, State } from "../records.ts";

/** Changes when the schedule's slots do. */
export function clockOf({ cron, timezone, enabled }: Schedule): string {
  return `c${digest(cron, timezone, enabled).slice(0, 11)}`;
}

/** The reports of these names in the projects that are done, newest first. A cancelled project's were not accepted. */
export function inputsOf({ projects, files }: State, names: string[]): Listing {
  const done = [...projects.values()]
    .filter(({ status }) => status === "done")
    .sort((a, b) => Date.parse(b.progress.ended ?? "") - Date.parse(a.progress.ended ?? ""));
  const paths = done.flatMap(({ id }) => names.map((name) => reportFile(id, name)));
  return new Map(paths.flatMap((path) => (files.has(path) ? [[path, files.get(path) as string]] : [])));
}
