import { phasePrompt } from "../../agent/prompt/phase-prompt.ts";
import { systemPrompt } from "../../agent/prompt/system-prompt.ts";
import type { Bot, TaskNode } from "../../core/definitions.ts";
import { Failure } from "../../core/failure.ts";
import type { ChangedFile } from "../../core/git-terms.ts";
import { reportFile } from "../../core/layout.ts";
import type { Job, Project } from "../../core/records.ts";
import type { Snapshot } from "../../store/snapshot.ts";

const GUIDES = ["AGENTS.md", "CLAUDE.md"];

export interface Assignment {
  job: Job;
  project: Project;
  node: TaskNode;
  bot: Bot;
}

export function assignmentOf(job: Job, { state, definitions }: Snapshot): Assignment {
  const project = state.projects.get(job.project);
  const node = project && definitions.workflows.get(project.workflow)?.nodes.get(job.node);
  const bot = definitions.bots.get(job.bot ?? "");
  if (!project || node?.kind !== "task" || !bot)
    throw new Failure(`The workflow no longer has a task for ${job.node}.`);
  return { job, project, node, bot };
}

interface Standing {
  changed: ChangedFile[];
  conflicts: string[];
  contextWindow: number;
}

/** A job's prompt, built afresh from the files. */
export async function briefJob({ project, node, bot }: Assignment, snapshot: Snapshot, standing: Standing) {
  const { reports: written } = project.progress;
  const notes = written.filter((name) => name === `${node.id}-notes.md`);
  const names = [...new Set(node.inputs ? [...node.inputs, ...notes] : written)];
  const [contents, guide] = await Promise.all([
    snapshot.readState(names.map((name) => reportFile(project.id, name))),
    readGuide(snapshot),
  ]);
  const reports = new Map([...contents].map(([path, bytes]) => [path.slice(project.id.length + 1), textOf(bytes)]));
  // At about three characters a token, the reports get up to a third of the window.
  const room = standing.contextWindow;
  return { system: systemPrompt(bot, guide), prompt: phasePrompt({ project, node, reports, room, ...standing }) };
}

async function readGuide(snapshot: Snapshot) {
  for (const file of GUIDES) {
    const bytes = await snapshot.readDefinition(file);
    if (bytes) return { file, text: textOf(bytes) };
  }
  return undefined;
}

function textOf(bytes: Buffer): string {
  return new TextDecoder().decode(bytes).replaceAll("\r\n", "\n");
}
