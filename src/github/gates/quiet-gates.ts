import type { Gate, WorkPull } from "../../core/records.ts";
import type { Glance, Thread } from "../forge.ts";
import type { Stage } from "../stage.ts";
import { readComment } from "./read-answers.ts";
import { NO_COMMENT } from "./watch-offer.ts";

/**
 * The open gates on which nothing has happened, found for all of them at once. This only saves calls: no answer is
 * taken from a glance, and a gate that it does not vouch for is read in full.
 */
export async function quietGates(
  { forge, snapshot }: Stage,
  listed: (number: number) => Thread | undefined,
  patient: boolean | undefined,
): Promise<Set<Gate>> {
  const { gates, projects } = snapshot.state;
  const wanted = [...gates.values()].flatMap((gate) => {
    const thread = listed(gate.pull ?? gate.issue ?? 0);
    // The list already says all there is to know of an issue with no comments.
    if (!thread || (!gate.offer && thread.comments === 0)) return [];
    return [{ gate, number: thread.number, branch: gate.pull ? undefined : gate.offer?.branch }];
  });
  if (wanted.length === 0) return new Set();
  const glances = await forge.glance(wanted, { patient }).catch(() => undefined);
  const quiet = wanted.filter(({ gate, number }) => {
    const [glance, pull] = [glances?.get(number), projects.get(gate.project ?? "")?.progress.pull];
    return glance && !hasNews(gate, glance, pull?.number === number ? pull : undefined);
  });
  return new Set(quiet.map(({ gate }) => gate));
}

function hasNews(gate: Gate, { comments, branchHasPull, pull }: Glance, taken: WorkPull | undefined): boolean {
  const unread = comments.filter(({ id }) => id > (taken?.last_comment ?? 0) && !gate.hinted.includes(id));
  if (branchHasPull || unread.some(({ body }) => readComment(gate, { body, edited: false }))) return true;
  if (!pull) return false;
  if (pull.lastObjection > (taken?.last_review ?? 0)) return true;
  if (!taken) return false;
  return (
    pull.conflicts ||
    (pull.ciFailed && pull.head !== taken.ci_waived) ||
    (pull.ciNeedsApproval && !gate.hinted.includes(NO_COMMENT))
  );
}
