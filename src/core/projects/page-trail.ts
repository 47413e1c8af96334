import type { Draft } from "../draft.ts";
import { trailFile } from "../layout.ts";
import { currentRound, numbered, type Progress, type Project, type Visit, visitNumber } from "../records.ts";
import { titleOf } from "../title.ts";

/** A page is turned past either of these. The second counts the characters of the visits as JSON. */
const MOST_UNPAGED = 200;
const MOST_CHARACTERS = 200_000;
const NEWEST_KEPT = 20;
const LONGEST_OLD_RESULT = 200;

/** Every tick reads a project's trail, so its older visits move to pages that only `flow log` reads. */
export function pageTrail(draft: Draft, project: Project): void {
  const { progress } = project;
  const before = draft.before.projects.get(project.id)?.progress;
  const added = visitNumber(progress) - (before ? visitNumber(before) : 0);
  if (added === 0) return;
  const unpaged = progress.trail.filter(({ number }) => number === undefined);
  if (unpaged.length <= MOST_UNPAGED && JSON.stringify(unpaged).length <= MOST_CHARACTERS) return;

  // The audit log is worked out from the visits that this plan adds.
  const kept = Math.min(Math.max(NEWEST_KEPT, added), MOST_UNPAGED);
  const page = unpaged.slice(0, -kept);
  if (page.length === 0) return;
  const lines = page.map((visit) => JSON.stringify(visit)).join("\n");
  const first = visitNumber(progress) - unpaged.length + 1;
  draft.files.set(trailFile(project.id, first), { text: `\`\`\`jsonl\n${lines}\n\`\`\`\n` });
  progress.trail = [...landmarks(progress, kept), ...progress.trail.slice(-kept)];
}

/**
 * Of all but the newest visits, those that a rule may look back for: a node's first, its last in this round and before
 * it, the last of those with a result, and the last reset. A visit that goes is counted in the next that stays.
 */
function landmarks(progress: Progress, newest: number): Visit[] {
  const old = numbered(progress.trail).slice(0, -newest);
  const roundStart = progress.trail.length - currentRound(progress).length;
  const groups = Map.groupBy(old, ({ node }, index) => `${node} ${index >= roundStart}`);
  const told = new Map(old.filter(({ result }) => result).map((visit) => [visit.node, visit]));
  const firsts = new Map(old.toReversed().map((visit) => [visit.node, visit]));
  const wanted = new Set([...firsts.values(), ...told.values(), old[roundStart], old.findLast(({ by }) => by)]);

  const kept: typeof old = [];
  for (const visits of groups.values()) {
    let gone = 0;
    for (const visit of visits) {
      gone += visit.after ?? 0;
      if (wanted.has(visit) || visit === visits.at(-1)) {
        const result = told.get(visit.node) === visit ? titleOf(visit.result ?? "", LONGEST_OLD_RESULT) : undefined;
        kept.push({ ...visit, result, branch: undefined, after: gone || undefined });
        gone = 0;
      } else gone++;
    }
  }
  return kept.sort((a, b) => a.number - b.number);
}
