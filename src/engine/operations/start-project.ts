import type { ProjectRequested } from "../../core/facts.ts";
import { EXIT, Failure } from "../../core/failure.ts";
import { isSlugTaken } from "../../core/projects/request-project.ts";
import { projectRequestedAs } from "../../core/records.ts";
import { suggest } from "../../core/suggest.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Runtime } from "../runtime.ts";
import { tick } from "../tick.ts";

export const MOST_GOAL = 65_535;

type Request = Omit<ProjectRequested, "kind" | "workflow"> & { workflow?: string };

export function checkGoal(goal: string): string {
  if (!goal.trim()) throw new Failure("The goal is empty. Say what the bots should do.");
  if (goal.length > MOST_GOAL)
    throw new Failure(`The goal has ${goal.length} characters, and the limit is ${MOST_GOAL}.`);
  return goal.replace(/\r\n?/g, "\n");
}

/** Checks a request for a project. It throws on one that cannot be carried out. */
export function projectRequest({ definitions, state, problems }: Snapshot, request: Request): ProjectRequested {
  const { slug } = request;
  const goal = checkGoal(request.goal);
  const workflow = request.workflow?.trim() || "project";
  if (!definitions.workflows.has(workflow)) {
    const findings = problems.filter(({ file }) =>
      file.startsWith(`${definitions.settings.home}/workflows/${workflow}.`),
    );
    const known = [...definitions.workflows.keys()];
    const remedy =
      findings.length > 0
        ? "Fix it first."
        : known.length > 0
          ? suggest(workflow, known)
          : "Run `forgeline init`, then commit and push.";
    throw new Failure(`There is no usable workflow "${workflow}". ${remedy}`, { findings });
  }
  if (slug !== undefined && !/^[\p{L}\p{N}][\p{L}\p{N}\p{M}_-]{0,59}$/u.test(slug)) {
    throw new Failure(`"${slug}" cannot be a slug. Use up to 60 letters, digits, hyphens and underscores.`);
  }
  if (slug !== undefined && isSlugTaken(state, slug)) {
    throw new Failure(`The name "${slug}" is taken. Choose another slug.`, { exit: EXIT.conflict });
  }
  return { ...request, kind: "project-requested", workflow, goal };
}

export async function startProject(runtime: Runtime, request: Request) {
  const snapshot = await runtime.read({ fetch: true });
  const outcome = await tick(runtime, { snapshot, facts: [projectRequest(snapshot, request)], observe: false });
  const { projects } = outcome.snapshot.state;
  const project = projectRequestedAs(projects, request.key);
  if (!project) throw new Failure("The project could not be started.", { findings: outcome.snapshot.problems });
  return { outcome, project };
}
