import type { Job } from "../../core/records.ts";
import type { Surroundings } from "../../engine/runtime.ts";
import { MAIN_WORKFLOW } from "../../setup/workflow-files.ts";
import type { Snapshot } from "../../store/snapshot.ts";

/**
 * Whether a job needs a sandbox that this machine lacks, as most containers do, while the Action could run it. With no
 * Action the job is taken all the same, so that its refusal reaches a person.
 */
export async function leftToAction({ env, onGitHub }: Surroundings, first: Snapshot) {
  const isShort =
    onGitHub &&
    (await first.readDefinition(MAIN_WORKFLOW)) !== undefined &&
    (await (await import("../../sandbox/find-confinement.ts")).findConfinement(env)).kind === "missing";
  return (job: Job, { definitions }: Snapshot): boolean => {
    if (!isShort || definitions.settings.sandbox.kind === "none") return false;
    const bot = definitions.bots.get(job.bot ?? "");
    return !bot || bot.engine !== undefined || bot.tools.includes("bash");
  };
}
