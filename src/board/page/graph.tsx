import { numbered, visitsTo } from "../../core/records.ts";
import type { BoardProject, Graph, Point } from "../board.ts";

interface Props {
  graph: Graph;
  project: BoardProject;
  picked?: string;
  onPick(node: string): void;
}

/** The arrows are drawn, and the nodes are buttons laid over them, so that the keyboard reaches each. */
export function WorkflowGraph({ graph: { width, height, nodes, edges }, project, picked, onPick }: Props) {
  const way = new Map(numbered(project.trail).map(({ number, node }) => [number, node]));
  const wasTaken = (from: string, to: string) => [...way].some(([at, node]) => node === from && way.get(at + 1) === to);
  return (
    <div class="graph">
      <div style={{ width: `${width}px`, height: `${height}px` }}>
        <svg width={width} height={height} aria-hidden="true">
          {["arrow", "arrow-taken"].map((id) => (
            <marker
              key={id}
              id={id}
              viewBox="0 0 8 8"
              refX="7"
              refY="4"
              markerWidth="7"
              markerHeight="7"
              markerUnits="userSpaceOnUse"
              orient="auto"
            >
              <path d="M0 0L8 4L0 8z" />
            </marker>
          ))}
          {edges.map(({ from, to, isBack, points }) => (
            <path
              key={`${from} ${to}`}
              d={curve(points, isBack ? 6 : 30)}
              class={`edge${isBack ? " back" : ""}${wasTaken(from, to) ? " taken" : ""}`}
            />
          ))}
        </svg>
        {nodes.map(({ id, kind, label, sign, x, y, width, height }) => {
          const visits = visitsTo(project.trail, id);
          const isHere = id === project.phase;
          return (
            <button
              key={id}
              type="button"
              class={`node ${kind}`}
              data-tone={isHere ? project.status : visits > 0 ? "done" : undefined}
              aria-current={isHere ? "step" : undefined}
              aria-pressed={id === picked}
              title={`${id}, visits: ${visits}`}
              style={{
                left: `${x - width / 2}px`,
                top: `${y - height / 2}px`,
                width: `${width}px`,
                height: `${height}px`,
              }}
              onClick={() => onPick(id)}
            >
              <span aria-hidden="true">{visits > 0 && !isHere ? "✓" : sign}</span>
              {label}
              {visits > 1 && <small>{visits}</small>}
            </button>
          );
        })}
      </div>
      <p class="muted">◆ a person · $ a command · dashed: back</p>
    </div>
  );
}

/** A line through the points, with corners rounded to at most that radius. */
function curve(points: Point[], radius: number): string {
  const towards = ([x, y]: Point, [toX, toY]: Point) => {
    const part = Math.min(0.5, radius / Math.hypot(toX - x, toY - y));
    return [x + (toX - x) * part, y + (toY - y) * part];
  };
  const parts = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before || !after) return `${before ? "L" : "M"}${point}`;
    return `L${towards(point, before)}Q${point} ${towards(point, after)}`;
  });
  return parts.join("");
}
