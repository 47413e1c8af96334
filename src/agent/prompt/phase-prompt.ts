import type { TaskNode } from "../../core/definitions.ts";
import type { ChangedFile } from "../../core/git-terms.ts";
import type { Project } from "../../core/records.ts";
import { asData, shareRoom } from "./as-data.ts";

const MOST_FILES = 200;

export interface Briefing {
  project: Project;
  node: TaskNode;
  /** By name, oldest first. */
  reports: ReadonlyMap<string, string>;
  changed: ChangedFile[];
  conflicts: string[];
  /** How many characters the reports may take. */
  room: number;
}

export function phasePrompt({ project, node, reports, changed, conflicts, room }: Briefing): string {
  const { notes, trail, setback } = project.progress;
  const texts = shareRoom([...reports.values()], room);
  const last = trail.slice(0, -1).findLast((visit) => visit.result);
  const files = changed.slice(0, MOST_FILES).map(({ path, change }) => `${change} ${path}`);
  if (changed.length > MOST_FILES) files.push(`and ${changed.length - MOST_FILES} more`);

  const sections: [string, string | undefined | false][] = [
    [
      "Goal",
      project.goal.includes(project.title.replace(/…$/, "")) ? project.goal : `${project.title}\n\n${project.goal}`,
    ],
    ["Reports so far", [...reports.keys()].map((name, index) => asData(name, texts[index] ?? "")).join("\n\n")],
    ["Last result", last?.result && asData(`${last.by} at ${last.node}`, last.result)],
    [
      "What reviewers said, oldest first",
      notes
        .map(
          ({ by, node, visit, text }) => `${by} at ${node}${visit >= trail.length - 1 ? " (just now)" : ""}:\n${text}`,
        )
        .join("\n\n"),
    ],
    ["Files changed so far", files.length > 0 && asData("the work branch", files.join("\n"))],
    [
      "Merge conflicts",
      conflicts.length > 0 &&
        `The default branch has moved on. Resolve the conflict markers in these files, keeping what both sides meant:\n${conflicts.join("\n")}`,
    ],
    ["The previous attempt", setback && `It did not finish. Go on from what it left.\n${asData("that job", setback)}`],
    [`Your task (${node.id})`, [node.task.trim(), ...demandsOf(node)].join("\n\n")],
  ];
  return sections.flatMap(([heading, text]) => (text ? [`# ${heading}\n\n${text}`] : [])).join("\n\n");
}

function demandsOf({ output, branches }: TaskNode): string[] {
  const choices = branches.map(({ condition }, index) => `${index + 1}. ${condition}`);
  return [
    ...(output ? [`Hand in the whole of ${output} as \`report\` when you finish. Do not write it as a file.`] : []),
    ...(choices.length > 0 ? [`Give as \`branch\` the number of the one that holds:\n${choices.join("\n")}`] : []),
  ];
}
