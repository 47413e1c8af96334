import { Graph as DagreGraph, layout } from "@dagrejs/dagre";
import type { Workflow, WorkflowNode } from "../core/definitions.ts";
import { kindOf } from "../core/nodes/kinds.ts";
import { actorAt, exitsOf, wayAhead } from "../core/projects/node-exits.ts";
import { titleOf } from "../core/title.ts";
import type { Graph, GraphNode, Point } from "./board.ts";

/** The layout's time grows faster than the graph, and a larger drawing tells nobody anything. */
const MOST_NODES = 100;
const MOST_EDGES = 200;

const NODE_HEIGHT = 30;
/** Labels are in a fixed-width font, in which a character beyond the alphabets takes two places. */
const CHARACTER_WIDTH = 7.3;
/** Keeps the usual way in a straight line. */
const USUAL_WEIGHT = 20;
const RANK_GAP = 22;
const LANE_GAP = 11;
const MARGIN = 10;

type Box = Pick<GraphNode, "x" | "y" | "width" | "height">;
interface Link {
  from: string;
  to: string;
}

/** dagre places the nodes by the edges that lead on. Those that lead back would bend that, so they go round the side. */
export function layOut(workflow: Workflow): Graph | undefined {
  if (workflow.nodes.size > MOST_NODES) return undefined;
  const { nodes, onward, back } = walk(workflow);
  if (onward.length + back.length > MOST_EDGES) return undefined;
  const usual = [workflow.start, ...wayAhead(workflow, workflow.start)];
  const lanes = [...new Set(back.map(({ to }) => to))];
  const gutter = lanes.length > 0 ? (lanes.length + 1) * LANE_GAP : 0;

  // dagre keeps nodes in plain objects, where a name such as `constructor` is taken.
  const key = (id: string) => `n${nodes.findIndex((node) => node.id === id)}`;
  const graph = new DagreGraph().setGraph({ ranksep: RANK_GAP, nodesep: 16, align: "UL", marginy: MARGIN });
  const width = Math.max(...nodes.map(({ id }) => widthOf(labelOf(id))));
  for (const { id } of nodes) graph.setNode(key(id), { width, height: NODE_HEIGHT });
  for (const { from, to } of onward) {
    const isUsual = usual.includes(from) && usual[usual.indexOf(from) + 1] === to;
    graph.setEdge(key(from), key(to), { weight: isUsual ? USUAL_WEIGHT : 1 });
  }
  layout(graph);

  // dagre's own bounds leave the edges out.
  const pointsOf = ({ from, to }: Link): { x: number; y: number }[] => graph.edge(key(from), key(to)).points;
  const sides = nodes.flatMap(({ id }) => [-width / 2, width / 2].map((side) => graph.node(key(id)).x + side));
  const xs = [...sides, ...onward.flatMap(pointsOf).map(({ x }) => x)];
  const shift = MARGIN + gutter - Math.min(...xs);
  const placed = nodes.map((node): GraphNode => {
    const { id, kind } = node;
    const { x, y } = graph.node(key(id));
    const { sign, text } = kindOf(node).looks;
    const about = { label: labelOf(id), sign, actor: actorAt(node), task: text?.(node) ?? "", exits: exitsOf(node) };
    return { id, kind, ...about, x: x + shift, y, width, height: NODE_HEIGHT };
  });
  const toLane = (id: string, target: string, side: 1 | -1) =>
    wayToLane(placed.find((node) => node.id === id) as Box, placed, MARGIN + lanes.indexOf(target) * LANE_GAP, side);
  return {
    width: Math.ceil(Math.max(...xs) + shift + MARGIN),
    height: Math.ceil(graph.graph().height),
    nodes: placed.toSorted((a, b) => a.y - b.y || a.x - b.x),
    edges: [
      ...onward.map((link) => ({
        ...link,
        isBack: false,
        points: pointsOf(link).map(({ x, y }): Point => [x + shift, y]),
      })),
      ...back.map(({ from, to }) => ({
        from,
        to,
        isBack: true,
        points: [...toLane(from, to, 1), ...toLane(to, to, -1).reverse()],
      })),
    ],
  };
}

/** The nodes from the start on, depth first. An edge leads back if it ends on the way that led to it. */
function walk({ start, nodes }: Workflow) {
  const found = { nodes: [] as WorkflowNode[], onward: [] as Link[], back: [] as Link[] };
  function visit(from: string, way: string[]): void {
    const node = nodes.get(from);
    if (!node || found.nodes.includes(node)) return;
    found.nodes.push(node);
    for (const to of new Set(exitsOf(node).map((exit) => exit.to))) {
      (to === from || way.includes(to) ? found.back : found.onward).push({ from, to });
      visit(to, [...way, from]);
    }
  }
  for (const id of [start, ...nodes.keys()]) visit(id, []);
  return found;
}

/** From a node's lower (1) or upper (-1) half to the lane, past any node that is in the way. */
function wayToLane({ x, y, width, height }: Box, all: Box[], lane: number, side: 1 | -1): Point[] {
  const left = x - width / 2;
  if (!all.some((other) => other.y === y && other.x < x))
    return [
      [left, y + side * 4],
      [lane, y + side * 4],
    ];
  const between = y + side * (height / 2 + RANK_GAP * 0.4);
  return [
    [left + 16, y + (side * height) / 2],
    [left + 16, between],
    [lane, between],
  ];
}

function labelOf(id: string): string {
  return titleOf(id, 26);
}

function widthOf(label: string): number {
  const places = [...label].reduce((sum, char) => sum + (char > "\u2e7f" ? 2 : 1), 0);
  return Math.max(132, Math.ceil(places * CHARACTER_WIDTH) + 44);
}
