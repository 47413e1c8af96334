import { hasEnded } from "../../core/records.ts";
import { shellWord } from "../../core/shell-word.ts";
import { titleOf } from "../../core/title.ts";
import { actionOf } from "../../engine/steps/action.ts";
import { runCalled } from "../../engine/steps/find-run.ts";
import { listWorkflows, workflowsFolder } from "../../engine/steps/find-workflow.ts";
import { liveRuns } from "../../engine/steps/list-runs.ts";
import { projectView } from "../../engine/views.ts";
import { archivedFiles } from "../../store/find-archived.ts";
import { readTrail } from "../../store/read-trail.ts";
import { archivedProject } from "../archived-project.ts";
import { type Invocation, localFlag, type Run, textOption } from "../command.ts";
import { describeAction } from "../describe/action.ts";
import { openCopy } from "../open/copy.ts";
import { columns } from "../print.ts";

async function look(invocation: Invocation) {
  const { checkout, snapshot } = await openCopy(invocation, { tryEdits: "unless-shared" });
  const place = { cwd: invocation.cwd, root: checkout.root, home: invocation.env.HOME };
  const flags = localFlag(invocation);
  return { checkout, snapshot, place, flags, name: textOption(invocation, "workflow") };
}

export const flowStatus: Run = async (invocation) => {
  const { snapshot, ...caller } = await look(invocation);
  return describeAction(await actionOf(snapshot, await runCalled(snapshot, caller)), invocation);
};

export const flowActive: Run = async (invocation) => {
  const { snapshot, flags } = await look(invocation);
  const runs = liveRuns(snapshot);
  const rows = runs.map(({ id, workflow, phase, status, title }) => [id, workflow, `at ${phase}`, status, title]);
  return {
    text: columns(rows) || "No run is live.",
    data: { runs: runs.map(projectView) },
    suggested: runs[0] ? [`forgeline flow run ${shellWord(runs[0].id)}${flags}`] : [`forgeline flow list${flags}`],
  };
};

export const flowList: Run = async (invocation) => {
  const { snapshot, place } = await look(invocation);
  const found = await listWorkflows(snapshot, place);
  const workflows = found.workflows.map(({ name: id, workflow: { name, description, file, start, nodes } }) => ({
    id,
    name,
    description,
    file,
    start,
    nodes: [...nodes.keys()],
  }));
  const rows = workflows.map(({ id, file, description = "" }) => [id, file, titleOf(description)]);
  return {
    text:
      columns(rows) ||
      `There is no workflow. Put one in ${workflowsFolder(snapshot)}, or give \`flow start\` a file's path.`,
    data: { workflows },
    findings: found.problems.map((problem) => ({ ...problem, severity: "warning" })),
  };
};

export const flowLog: Run = async (invocation) => {
  const { checkout, snapshot, ...caller } = await look(invocation);
  const run = await runCalled(snapshot, caller).catch(async (error) => {
    const archived = caller.name && (await archivedProject(checkout, snapshot, caller.name));
    if (!archived) throw error;
    return archived;
  });
  const { projects, files } = snapshot.state;
  const own = projects.has(run.id) ? files : await archivedFiles(checkout, snapshot, run.id);
  const visits = await readTrail(checkout, own, run);
  const rows = visits.map(({ at, node, branch, approved, reset, result = "" }, index) => {
    const isCurrent = index === visits.length - 1 && !hasEnded(run);
    const marks = [reset && "after a reset", branch, approved && "approved", isCurrent && "current"].filter(Boolean);
    return [`  ${at.slice(0, 19)}Z`, node, `${marks.map((mark) => `[${mark}] `).join("")}${titleOf(result)}`];
  });
  return {
    text: `${run.workflow} (${run.id}) is ${run.status}.\n${columns(rows)}`,
    data: { run: projectView(run), visits },
  };
};
