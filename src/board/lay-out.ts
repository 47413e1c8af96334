import { Graph as DagreGraph, layout } from "@dagrejs/dagre";
import type { Workflow, WorkflowNode } from "../core/definitions.ts";
import { actorAt, exitsOf, wayAhead } from "../core/route.ts";
import { titleOf } from "../core/title.ts";
import type { Graph } from "./board.ts";

/** The layout's time grows faster than the graph, and a larger drawing tells nobody anything. */
const MOST_NODES = 100;
const MOST_EDGES = 200;

const NODE_HEIGHT = 30;
/** Labels are in a fixed-width font, in which a character beyond the alphabets takes two places. */
const CHARACTER_WIDTH = 7.3;
/** Keeps the usual way in a straight line. */
const USUAL_WEIGHT = 20;

export function layOut(workflow: Workflow): Graph | undefined {
  const usual = [workflow.start, ...wayAhead(workflow, workflow.start)];
  const ids = [...new Set([...usual, ...workflow.nodes.keys()])];
  const nodes = ids.flatMap((id) => workflow.nodes.get(id) ?? []);
  const links = nodes.flatMap((node) =>
    [...new Set(exitsOf(node).map(({ to }) => to))].map((to) => ({ from: node.id, to })),
  );
  if (nodes.length > MOST_NODES || links.length > MOST_EDGES) return undefined;

  // dagre keeps nodes in plain objects, where a name such as `constructor` is taken.
  const key = (id: string) => `n${ids.indexOf(id)}`;
  const graph = new DagreGraph().setGraph({ ranksep: 22, nodesep: 26, edgesep: 12, marginx: 10, marginy: 8 });
  for (const { id } of nodes) graph.setNode(key(id), { width: widthOf(labelOf(id)), height: NODE_HEIGHT });
  for (const { from, to } of links) {
    const isUsual = usual.includes(from) && usual[usual.indexOf(from) + 1] === to;
    graph.setEdge(key(from), key(to), { weight: isUsual ? USUAL_WEIGHT : 1 });
  }
  layout(graph);

  const box = (id: string) => graph.node(key(id));
  return {
    width: Math.ceil(graph.graph().width),
    height: Math.ceil(graph.graph().height),
    nodes: nodes
      .map((node) => {
        const { id, kind } = node;
        const { x, y, width, height } = box(id);
        const about = { label: labelOf(id), actor: actorAt(node), task: taskOf(node), exits: exitsOf(node) };
        return { id, kind, ...about, x, y, width, height };
      })
      .sort((a, b) => a.y - b.y || a.x - b.x),
    edges: links.map(({ from, to }) => ({
      from,
      to,
      isBack: box(to).y <= box(from).y,
      points: graph
        .edge(key(from), key(to))
        .points.map(({ x, y }: { x: number; y: number }) => [Math.round(x), Math.round(y)]),
    })),
  };
}

function labelOf(id: string): string {
  return titleOf(id, 26);
}

function widthOf(label: string): number {
  const places = [...label].reduce((sum, char) => sum + (char > "\u2e7f" ? 2 : 1), 0);
  return Math.max(132, Math.ceil(places * CHARACTER_WIDTH) + 44);
}

function taskOf(node: WorkflowNode): string {
  if (node.kind === "run") return node.command.kind === "own" ? node.command.command.run : "The `check` command.";
  return node.kind === "end" ? "" : node.task;
}
