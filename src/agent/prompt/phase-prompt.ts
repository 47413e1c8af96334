import type { ChangedFile } from "../../core/git-terms.ts";
import type { TaskNode } from "../../core/nodes/graph/task.ts";
import { type Project, type Todo, visitNumber } from "../../core/records.ts";
import { STEPS_FORMAT } from "../../core/todos/read-steps.ts";
import { asData, shareRoom } from "./as-data.ts";
import { joinSections, setbackSection, workSections } from "./sections.ts";

/** A command says what went wrong at its end. */
const OUTPUT_TAIL = 6000;

export interface Briefing {
  project: Project;
  node: TaskNode;
  /** By name, oldest first. */
  reports: ReadonlyMap<string, string>;
  /** What commands and the user's CI printed, each under a line that says how it ended. */
  outputs: ReadonlyMap<string, string>;
  /** When the job is one of the project's todos. */
  steps?: { own: Todo; all: Todo[] };
  changed: ChangedFile[];
  conflicts: string[];
  /** How many characters the reports may take. */
  room: number;
}

export function phasePrompt({ project, node, reports, outputs, steps, room, ...work }: Briefing): string {
  const { title, goal, progress } = project;
  const { notes, trail, setback, check } = progress;
  const texts = shareRoom([...reports.values()], room);
  const last = trail.slice(0, -1).findLast((visit) => visit.result);
  const said = notes.map(
    ({ by, node, visit, text }) =>
      `${by} at ${node}${visit >= visitNumber(progress) - 1 ? " (just now)" : ""}:\n${text}`,
  );
  const ran = [...outputs].map(([name, text]) =>
    asData(name === check?.report && check.stale ? `${name}, before the latest changes` : name, tailOf(text)),
  );

  return joinSections([
    ["Goal", goal.includes(title.replace(/…$/, "")) ? goal : `${title}\n\n${goal}`],
    ["Reports so far", [...reports.keys()].map((name, index) => asData(name, texts[index] ?? "")).join("\n\n")],
    ["Last result", last?.result && asData(`${last.by} at ${last.node}`, last.result)],
    ["What was run", ran.join("\n\n")],
    ["What reviewers said, oldest first", said.join("\n\n")],
    ...workSections(work),
    setbackSection(steps ? steps.own.setback : setback),
    [`Your task (${node.id})`, [node.task.trim(), ...(steps ? shareOf(steps) : demandsOf(node))].join("\n\n")],
  ]);
}

function tailOf(text: string): string {
  if (text.length <= OUTPUT_TAIL) return text;
  return `${text.slice(0, text.indexOf("\n"))}\n[the start of the output is cut]\n${text.slice(-OUTPUT_TAIL).toWellFormed()}`;
}

function shareOf({ own, all }: NonNullable<Briefing["steps"]>): string[] {
  const done = all.filter(({ id, status }) => status === "done" && own.after.includes(id));
  return [
    ...done.map(({ title, result }) => asData(`the finished todo "${title}"`, result ?? "")),
    `The work is split into todos, and other jobs do the rest, some at this moment. Do only this one (${own.id}):`,
    `## ${own.title}\n\n${own.body}`.trim(),
  ];
}

function demandsOf({ output, branches, steps }: TaskNode): string[] {
  const choices = branches.map(({ condition }, index) => `${index + 1}. ${condition}`);
  return [
    ...(steps ? [STEPS_FORMAT] : []),
    ...(output ? [`Hand in the whole of ${output} as \`report\` when you finish. Do not write it as a file.`] : []),
    ...(choices.length > 0 ? [`Give as \`branch\` the number of the one that holds:\n${choices.join("\n")}`] : []),
  ];
}
