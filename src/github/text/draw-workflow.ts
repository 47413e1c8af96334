import type { Workflow, WorkflowNode } from "../../core/definitions.ts";
import { kindOf } from "../../core/nodes/kinds.ts";
import type { Looks } from "../../core/nodes/node-kind.ts";
import { withoutControls } from "../../core/plain-text.ts";
import { exitsOf } from "../../core/projects/node-exits.ts";
import type { Project } from "../../core/records.ts";
import { titleOf } from "../../core/title.ts";
import { fenced } from "./inert.ts";

/** Well inside Mermaid's own limits, and small enough to leave a gate's body to its reports. */
const MOST_NODES = 40;
const MOST_EDGES = 100;
const MOST_TEXT = 8000;

const BRACKETS: Record<Looks<WorkflowNode>["outline"], [string, string]> = {
  rounded: ["(", ")"],
  hexagon: ["{{", "}}"],
  framed: ["[[", "]]"],
  pill: ["([", "])"],
};

/** The workflow as a Mermaid block, with the project's node marked. Of a large one, it draws the part around that node. */
export function drawWorkflow(workflow: Workflow, project: Project): string {
  for (let most = MOST_NODES; ; most = Math.floor(most / 2)) {
    const shown = nearest(workflow, project.phase, most);
    const graph = flowchart(shown, project);
    if (graph.length > MOST_TEXT && most > 1) continue;
    const left = workflow.nodes.size - shown.length;
    return `${fenced(graph, "mermaid")}${left > 0 ? `\n\n${left} more nodes are not drawn.` : ""}`;
  }
}

function nearest({ nodes, start }: Workflow, phase: string, most: number): WorkflowNode[] {
  const all = [...nodes.values()];
  if (all.length <= most) return all;
  const near = new Set([nodes.has(phase) ? phase : start]);
  const edges = all.flatMap((node) => exitsOf(node).map(({ to }) => [node.id, to]));
  for (const id of near) {
    for (const other of edges.filter((ends) => ends.includes(id)).flat()) if (near.size < most) near.add(other);
  }
  return all.filter(({ id }) => near.has(id));
}

/** Nodes go by number, so a name is only ever a label. */
function flowchart(nodes: WorkflowNode[], { phase, progress }: Project): string {
  const keys = new Map(nodes.map(({ id }, index) => [id, `n${index}`]));
  const visited = new Set(progress.trail.map(({ node }) => node));
  const boxes = nodes.map((node) => {
    const { id } = node;
    const [open, close] = BRACKETS[kindOf(node).looks.outline];
    const mark = id === phase ? ":::current" : visited.has(id) ? ":::visited" : "";
    return `${keys.get(id)}${open}"${id === phase ? "▶ " : ""}${label(id, 40)}"${close}${mark}`;
  });
  const arrows = nodes.flatMap((node) =>
    exitsOf(node)
      .filter(({ to }) => keys.has(to))
      .map(({ to, when, detour }) => {
        const words = when ? `|"${label(when, 32)}"|` : "";
        return `${keys.get(node.id)} ${detour ? "-.->" : "-->"}${words} ${keys.get(to)}`;
      }),
  );
  return [
    "flowchart TD",
    ...boxes,
    ...arrows.slice(0, MOST_EDGES),
    "classDef visited fill:#dafbe1,stroke:#1a7f37,color:#1f2328",
    "classDef current fill:#0969da,stroke:#0550ae,stroke-width:3px,color:#ffffff",
  ].join("\n  ");
}

/** All but letters, digits and spaces become Mermaid's character codes, which it never reads as syntax or markdown. */
function label(text: string, length: number): string {
  const coded = titleOf(withoutControls(text.replace(/\s+/g, " ")), length).replace(
    // Mermaid looks for a `direction` statement anywhere in a line, even between quotes.
    /(?<=direction) |[^\p{L}\p{N} ]|\ufb02/giu,
    (char) => `#${char.codePointAt(0)};`,
  );
  return coded || "#32;";
}
