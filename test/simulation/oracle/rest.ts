import type { Tree } from "../world/remote.ts";
import type { Case } from "./case.ts";
import { gatesIn, keyOf, projectsIn, recordsIn } from "./read-files.ts";

export const AT_REST = "once faults stop, all work ends or waits for a person";

/** Whatever is not over has a reason that a person can see: a gate, their own pause, or a step that is theirs to take. */
export function checkRest({ violate }: Case, tree: Tree): void {
  const gates = gatesIn(tree);
  const control = tree.get("projects/_forgeline/control.md");
  const isStopped =
    keyOf(control, "paused") === "true" ||
    keyOf(control, "  declined") === "true" ||
    gates.some(({ reason }) => reason === "model" || reason === "day-budget");
  const statusOf = (project?: string) => keyOf(tree.get(`projects/${project}/project.md`), "status") ?? "new";
  const isHeld = (project?: string) =>
    statusOf(project) === "paused" || gates.some((gate) => project && gate.project === project);

  const jobs = recordsIn(tree, "jobs").map(({ id, text }) => ({ id, text, project: keyOf(text, "project") }));
  const waits = ({ id, text, project }: (typeof jobs)[number]): boolean => {
    if (keyOf(text, "status") === "queued") return isStopped || isHeld(project);
    if (keyOf(text, "waits_for") === "child")
      return jobs.some((child) => keyOf(child.text, "parent") === id && waits(child));
    return recordsIn(tree, "gates").some((gate) => keyOf(gate.text, "job") === id);
  };
  for (const job of jobs) if (!waits(job)) violate(AT_REST, `the job ${job.id} is ${keyOf(job.text, "status")}`);

  for (const project of projectsIn(tree)) {
    const isOver = ["done", "cancelled"].includes(statusOf(project));
    const hasCaller =
      keyOf(tree.get(`projects/${project}/project.md`), "mode") === "step" && statusOf(project) === "active";
    if (!isOver && !hasCaller && !isHeld(project) && !jobs.some((job) => job.project === project))
      violate(AT_REST, `${project} is ${statusOf(project)}, with no job and no gate`);
  }
  for (const [path, text] of tree) {
    const isDue = path.startsWith("projects/inbox/todos/") && ["open", "doing"].includes(keyOf(text, "status") ?? "");
    if (isDue && jobs.length === 0) violate(AT_REST, `${path} has no job`);
  }
  for (const { id } of recordsIn(tree, "notices")) violate(AT_REST, `the comment ${id} was never sent`);
}
