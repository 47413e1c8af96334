import { projectView } from "../../engine/views.ts";
import type { Run } from "../command.ts";
import { projectRows } from "../describe/rows.ts";
import { openCopy } from "../open/copy.ts";

export const projectList: Run = async (invocation) => {
  const { snapshot, source } = await openCopy(invocation);
  const projects = [...snapshot.state.projects.values()];
  return {
    text: `${projectRows(projects) || "There is no project yet."}\n\nRead from ${source}.`,
    data: { source, projects: projects.map(projectView) },
    findings: snapshot.problems,
  };
};
