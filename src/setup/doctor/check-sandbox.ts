import type { Definitions } from "../../core/definitions.ts";
import { findConfinement } from "../../sandbox/find-confinement.ts";
import { failed, ok, skipped, type Verdict, warning } from "./check.ts";

export async function checkSandbox(
  definitions: Definitions,
  env: NodeJS.ProcessEnv,
  usesAction: boolean,
): Promise<Verdict> {
  if (!runsCommands(definitions)) return skipped("Nothing here runs a command.");
  if (definitions.settings.sandbox.kind === "none") {
    return warning(
      "Commands that bots write run with no protection.",
      "Remove `sandbox: none` from forgeline.yml, unless the machine holds nothing of value.",
    );
  }
  const found = await findConfinement(env);
  if (found.kind === "ready") return ok("The sandbox starts on this machine.");
  return usesAction
    ? warning("This machine has no sandbox for `forgeline run`. The Action sets one up for itself.", found.remedy)
    : failed("This machine has no sandbox, so every command is refused.", found.remedy);
}

function runsCommands({ settings, bots, workflows }: Definitions): boolean {
  return (
    Boolean(settings.setup ?? settings.check) ||
    [...bots.values()].some(({ engine, tools }) => engine || tools.includes("bash")) ||
    [...workflows.values()].some(({ nodes }) =>
      [...nodes.values()].some((node) => node.kind === "run" && node.command.kind === "own"),
    )
  );
}
