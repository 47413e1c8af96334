import { EXIT } from "../../core/failure.ts";
import { validate as findProblems } from "../../engine/operations/validate.ts";
import type { Run } from "../command.ts";
import { openCopy } from "../open-copy.ts";

export const validate: Run = async (invocation) => {
  const { snapshot, source } = await openCopy(invocation, { tryEdits: true });
  const findings = await findProblems(snapshot);
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;
  if (errors > 0)
    return { text: "", findings, exit: EXIT.failed, error: `${counted(errors, "error")} to fix.`, data: { source } };
  const { bots, workflows } = snapshot.definitions;
  const checked = [
    counted(bots.size, "bot"),
    counted(workflows.size, "workflow"),
    counted(snapshot.state.projects.size, "project"),
  ];
  return { text: `No errors in the settings, ${checked.join(", ")}.`, findings, data: { source } };
};
