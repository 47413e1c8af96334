import type { CommandGiven } from "../../core/facts.ts";
import { abortJob, steer } from "../../engine/operations/steer.ts";
import { projectView } from "../../engine/views.ts";
import type { Run } from "../command.ts";
import { openRuntime } from "../open/runtime.ts";

export function steerCommand(command: CommandGiven["command"]): Run {
  return async (invocation) => {
    const { runtime, whoAmI, conclude } = await openRuntime(invocation);
    const [id] = invocation.args;
    const outcome = await steer(runtime, { command, project: id, by: await whoAmI() });
    const { projects, control } = outcome.snapshot.state;
    const project = projects.get(id ?? "");
    const reply = await conclude(outcome);
    return { ...reply, data: { ...reply.data, paused: control.paused, project: project && projectView(project) } };
  };
}

export const jobAbort: Run = async (invocation) => {
  const { runtime, whoAmI, conclude } = await openRuntime(invocation);
  return conclude(await abortJob(runtime, invocation.args[0] ?? "", await whoAmI()));
};
