import { randomUUID } from "node:crypto";
import { startProject } from "../../engine/operations/start-project.ts";
import { projectView } from "../../engine/views.ts";
import { type Run, textOption } from "../command.ts";
import { openRuntime } from "../open/runtime.ts";

export const projectNew: Run = async (invocation) => {
  const { runtime, whoAmI, conclude } = await openRuntime(invocation);
  const { outcome, project } = await startProject(runtime, {
    key: randomUUID(),
    goal: invocation.args.join(" "),
    slug: textOption(invocation, "slug"),
    workflow: textOption(invocation, "workflow"),
    by: await whoAmI(),
  });
  const reply = await conclude(outcome);
  return { ...reply, data: { ...reply.data, project: projectView(project) } };
};
