import type { Workflow } from "../../core/definitions.ts";
import { actorAt, placeOf } from "../../core/projects/node-exits.ts";
import { hasEnded, type Project, visitNumber } from "../../core/records.ts";
import { titleOf } from "../../core/title.ts";
import { columns } from "../print.ts";

const VISITS_SHOWN = 14;
const AHEAD_SHOWN = 12;

/** Each visit so far, the current node, and the usual way from there to the end. */
export function describeWay(project: Project, workflow: Workflow | undefined): string {
  const { phase, status, progress } = project;
  const actor = (id: string) => {
    const node = workflow?.nodes.get(id);
    return node ? actorAt(node, project) : "";
  };
  // A project that has not started, or whose phase was edited, has yet to visit its node.
  const isRecorded = progress.trail.at(-1)?.node === phase;
  const visits = isRecorded ? progress.trail : [...progress.trail, { node: phase, at: "" }];
  const seen = new Map<string, number>();
  const behind = visits.map(({ node, at, by, result, approved, after = 0 }, index) => {
    const round = (seen.get(node) ?? 0) + after + 1;
    seen.set(node, round);
    const isLast = index === visits.length - 1;
    const isHere = isLast && !hasEnded(project);
    const mark = isHere ? "▶" : isLast && status === "cancelled" ? "✗" : "●";
    const said = isLast && status !== "done" ? status : (result ?? (approved ? "approved" : ""));
    const name = `${mark} ${node}${round > 1 ? ` (${round})` : ""}`;
    return [name, at.slice(5, 16).replace("T", " "), by ?? (isHere ? actor(node) : ""), titleOf(said, 60)];
  });
  const { ahead } = placeOf(project, workflow);
  return [
    behind.length > VISITS_SHOWN && `⋮ ${visitNumber({ trail: visits }) - VISITS_SHOWN} earlier visits`,
    columns([...behind.slice(-VISITS_SHOWN), ...ahead.slice(0, AHEAD_SHOWN).map((id) => [`○ ${id}`, "", actor(id)])]),
    ahead.length > AHEAD_SHOWN && `⋮ ${ahead.length - AHEAD_SHOWN} more nodes`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** The same in one word: a mark for each node behind the project, at it and ahead of it. */
export function wayAtAGlance(project: Project, workflow: Workflow | undefined): string {
  if (hasEnded(project)) return "";
  const { behind, ahead } = placeOf(project, workflow);
  const shrink = Math.max(1, (behind.length + ahead.length) / AHEAD_SHOWN);
  return `${"●".repeat(Math.ceil(behind.length / shrink))}▶${"○".repeat(Math.ceil(ahead.length / shrink))}`;
}
