import { archivedProject } from "../../../src/cli/archived-project.ts";
import { showTodo } from "../../../src/engine/operations/read-todos.ts";
import { archivedFiles } from "../../../src/store/find-archived.ts";
import { readTrail } from "../../../src/store/read-trail.ts";
import { runCommand } from "./runs.ts";
import type { Sim } from "./sim.ts";

/** A person asks for all that has been archived, as `status`, `flow log` and `todo show` do. */
export function lookBack(sim: Sim): void {
  const archived = sim.oracle.archived();
  if (archived.length === 0) return;
  runCommand(sim, "none", async ({ repository, read }) => {
    const snapshot = await read({ fetch: true });
    for (const { kind, id, found } of archived) {
      if (kind === "todos") {
        const shown = await showTodo(repository, snapshot, id).catch(() => undefined);
        found(shown?.todo.status);
        continue;
      }
      const project = await archivedProject(repository, snapshot, id);
      const visits = project && (await readTrail(repository, await archivedFiles(repository, snapshot, id), project));
      found(project && [project.status, ...(visits ?? []).map(({ node }) => node)].join());
    }
  });
}
