import { counted } from "../../core/counted.ts";
import { EXIT } from "../../core/failure.ts";
import { isError } from "../../core/problem.ts";
import { annotate } from "../annotate.ts";
import type { Run } from "../command.ts";
import { findProblems } from "../find-problems.ts";

export const validate: Run = async (invocation) => {
  const { findings, copy } = await findProblems(invocation, { tryEdits: true });
  if (invocation.env.GITHUB_ACTIONS) annotate(findings);
  const errors = findings.filter(isError).length;
  if (errors > 0 || !copy) {
    const error = `${counted(errors, "error")} to fix.`;
    return { text: "", findings, exit: EXIT.failed, error, data: { source: copy?.source } };
  }
  const { snapshot, source } = copy;
  const { bots, workflows } = snapshot.definitions;
  const checked = [
    counted(bots.size, "bot"),
    counted(workflows.size, "workflow"),
    counted(snapshot.state.projects.size, "project"),
  ];
  return { text: `No errors in the settings, ${checked.join(", ")}.`, findings, data: { source } };
};
