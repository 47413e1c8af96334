import type { Draft } from "../draft.ts";
import { hasEnded, type Project } from "../records.ts";

/** The project that keeps a `single` workflow from starting another. */
export function soleProject({ projects, definitions }: Draft, workflow = ""): Project | undefined {
  if (!definitions.workflows.get(workflow)?.single) return undefined;
  return projects.values().find((project) => project.workflow === workflow && !hasEnded(project));
}
