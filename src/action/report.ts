import { setOutput } from "@actions/core";
import type { JobEnding } from "../core/facts.ts";
import { Failure } from "../core/failure.ts";
import { isError } from "../core/problem.ts";
import { workflowOf } from "../core/projects/workflow-of.ts";
import { hasEnded } from "../core/records.ts";
import { addSpend, describeSpend, NOTHING_SPENT } from "../core/spend.ts";
import type { Surroundings } from "../engine/runtime.ts";
import type { TickOutcome } from "../engine/tick.ts";
import { drawWorkflow } from "../github/text/draw-workflow.ts";
import { code, fenced, inert } from "../github/text/inert.ts";
import { annotate, log, writeSummary } from "./log.ts";

const MOST_GRAPHS = 5;

/** Writes the outputs and the step summary. It throws if anything needs mending, so that the run is not green. */
export async function reportTick(
  { snapshot, commits, results, failures }: TickOutcome,
  { filter }: Surroundings,
): Promise<void> {
  const gates = [...snapshot.state.gates.values()];
  const cost = results.map((result) => result.cost).reduce(addSpend, NOTHING_SPENT);
  const jobs = results.map(({ job, ending, cost }) => ({
    id: job,
    outcome: ending.kind === "finished" ? ending.outcome : ending.kind,
    usd: cost.usd,
    tokens: cost.tokens,
  }));
  setOutputs({
    commit: commits.at(-1)?.commit,
    jobs,
    gates: gates.map(({ id, title, project, url }) => ({ id, title, project, url })),
    usd: cost.usd,
  });

  const story = commits.flatMap(({ lines }) => lines);
  if (story.length === 0) log("Nothing was due.");
  const told = results.map(({ job, ending, cost }) => {
    const text = describeEnding(ending);
    return `#### ${code(job)}, ${describeSpend(cost)}\n\n${inert(text)}`;
  });
  const waiting = gates.map(({ id, title, url }) => `- ${url ? `[${code(id)}](${url})` : code(id)}: ${inert(title)}`);
  const parts = [
    "### Forgeline",
    snapshot.state.control.paused && "**The squad is paused.** Comment `/resume all` on any issue to go on.",
    story.length > 0 ? `Project Runner committed:\n\n${fenced(story.join("\n"))}` : "Nothing was due.",
    ...told,
    waiting.length > 0 && `#### Waiting for a person\n\n${waiting.join("\n")}`,
    ...drawProjects(snapshot, commits),
  ];
  const markdown = parts.filter(Boolean).join("\n\n");
  await writeSummary(results.length > 0 ? await filter.redact(markdown) : markdown);
  throwIfAmiss(snapshot.problems, failures);
}

/** The projects that this run moved, then the other live ones. */
function drawProjects({ state, definitions }: TickOutcome["snapshot"], commits: TickOutcome["commits"]): string[] {
  const moved = new Set(commits.flatMap(({ plan }) => plan.story.map(({ subject }) => subject)));
  return [...state.projects.values()]
    .filter((project) => moved.has(project.id) || !hasEnded(project))
    .sort((a, b) => Number(moved.has(b.id)) - Number(moved.has(a.id)))
    .slice(0, MOST_GRAPHS)
    .flatMap((project) => {
      const workflow = workflowOf(definitions, project);
      const heading = `#### ${code(project.id)} is ${project.status}, at ${code(project.phase)}`;
      return workflow ? [`${heading}\n\n${drawWorkflow(workflow, project)}`] : [];
    });
}

function describeEnding(ending: JobEnding): string {
  switch (ending.kind) {
    case "finished":
      return ending.summary;
    case "failed":
      return ending.error;
    case "exited":
      return `The command exited with code ${ending.code}.`;
    case "suspended":
      return ending.question ?? "It waits for a child.";
  }
}

export function setOutputs({
  commit = "",
  jobs = [],
  gates = [],
  usd = 0,
}: {
  commit?: string;
  jobs?: object[];
  gates?: object[];
  usd?: number;
}) {
  for (const [name, value] of Object.entries({ changed: commit !== "", commit, jobs, gates, usd }))
    setOutput(name, value);
}

export function throwIfAmiss(problems: TickOutcome["snapshot"]["problems"], failures: string[]): void {
  const findings = problems.filter(isError);
  annotate(problems.filter(({ severity }) => severity === "warning"));
  const broken = findings.length > 0 ? ["What depends on these files is left alone until they are fixed."] : [];
  if (failures.length + findings.length > 0) throw new Failure([...broken, ...failures].join("\n"), { findings });
}
