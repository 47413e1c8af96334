import { todayOf } from "../../core/jobs/budget.ts";
import { hasEnded, type Project, type State } from "../../core/records.ts";
import { describeSpend, dollars } from "../../core/spend.ts";
import { titleOf } from "../../core/title.ts";
import { projectNamed } from "../../engine/operations/look-up.ts";
import { gateView, jobView, projectView } from "../../engine/views.ts";
import { archivedProject } from "../archived-project.ts";
import type { Run } from "../command.ts";
import { describeGates } from "../describe-gates.ts";
import { jobRows, nextCommands, projectRows, section } from "../describe-state.ts";
import { countTodos, todoTally } from "../describe-todos.ts";
import { openCopy } from "../open-copy.ts";
import { columns } from "../print.ts";

const FINISHED_SHOWN = 3;

export const status: Run = async (invocation) => {
  const { checkout, snapshot, source } = await openCopy(invocation);
  const [name] = invocation.args;
  const project =
    name === undefined
      ? undefined
      : ((await archivedProject(checkout, snapshot, name)) ?? projectNamed(snapshot, name));
  const state = project ? narrowed(snapshot.state, project) : snapshot.state;
  const [gates, jobs, projects] = [[...state.gates.values()], [...state.jobs.values()], [...state.projects.values()]];
  const todos = countTodos(state, project?.id);
  const finished = projects
    .filter(hasEnded)
    .sort((a, b) => ((a.progress.ended ?? "") < (b.progress.ended ?? "") ? 1 : -1));
  const today = todayOf({ control: state.control, now: new Date().toISOString() });
  const budget = snapshot.definitions.settings.limits.usdPerDay + today.extra_usd;

  const text = [
    ...(state.control.paused ? ["The squad is paused."] : []),
    ...section("Needs you", await describeGates(gates, checkout, snapshot)),
    ...section("Jobs", jobRows(jobs)),
    ...section(
      project ? "Project" : "Projects",
      projectRows([...projects.filter((each) => !hasEnded(each)), ...finished.slice(0, FINISHED_SHOWN)]),
    ),
    ...section("Todos", todoTally(todos)),
    ...section("So far", project ? trailRows(project) : ""),
    ...(projects.length === 0 ? ["There is no project yet."] : []),
    `Spent today: ${describeSpend(today.cost)} of ${dollars(budget)}. Read from ${source}.`,
  ];
  const records = project ? { project: projectView(project) } : { projects: projects.map(projectView) };
  const isSetUp = snapshot.definitions.workflows.size > 0;
  return {
    text: text.join("\n\n"),
    data: {
      source,
      paused: state.control.paused,
      today: today.cost,
      ...records,
      todo_counts: todos,
      gates: gates.map(gateView),
      jobs: jobs.map(jobView),
    },
    findings: snapshot.problems,
    suggested: isSetUp ? nextCommands(state, invocation.options.local ? " --local" : "") : ["forgeline init"],
  };
};

/** A gate on the whole squad holds this project up too. */
function narrowed(state: State, project: Project): State {
  const own = <T extends { project?: string }>(records: ReadonlyMap<string, T>) =>
    new Map([...records].filter(([, record]) => (record.project ?? project.id) === project.id));
  return { ...state, projects: new Map([[project.id, project]]), jobs: own(state.jobs), gates: own(state.gates) };
}

function trailRows({ progress }: Project): string {
  return columns(
    progress.trail.map(({ node, at, result = "" }) => [at.slice(0, 16).replace("T", " "), node, titleOf(result, 90)]),
  );
}
