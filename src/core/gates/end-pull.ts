import type { Definitions } from "../definitions.ts";
import { copyFile, type Draft, gatesOf, nodeOf, say } from "../draft.ts";
import type { PullEnded } from "../facts.ts";
import { reportFile } from "../layout.ts";
import { enter, markApproved, setStatus } from "../projects/move-project.ts";
import { hasEnded, numbered, type Project, type Visit } from "../records.ts";
import { followRejection } from "./answer-gate.ts";
import { closeGate } from "./close-gate.ts";

/** A merge or a closing counts wherever the project is, even in the middle of another round of work. */
export function endPull(draft: Draft, fact: PullEnded): void {
  const { how, project: id, branch, number, visit, seenIn = Infinity, head, by } = fact;
  const project = draft.projects.get(id);
  if (!project) return;
  const { progress } = project;
  const gate = gatesOf(draft, project).find((gate) => gate.offer?.branch === branch && gate.pull === number);
  const offered = lastOffer(draft.definitions, project);
  const isKnown = number !== undefined && progress.pull?.number === number;
  // A slow runner may report a merge that another has long taken in, when the same branch holds the next round's work.
  const offeredIn = gate?.visit ?? offered?.number;
  const isOld = (number: number) => progress.threads.includes(number) || seenIn < (offeredIn ?? 0);
  if (number === undefined ? visit !== offeredIn : !gate && !isKnown && isOld(number)) return;
  const isWork = gate
    ? gate.offer?.kind === "work"
    : isKnown || (how === "merged" && !!offered && branch === progress.branch);
  const node = nodeOf(draft, project, gate?.node ?? progress.pull?.node ?? offered?.node);
  if ((!gate && !isWork) || node?.kind !== "gate") return;

  if (isWork) progress.pull = undefined;
  if (number !== undefined && !progress.threads.includes(number)) progress.threads.push(number);
  if (hasEnded(project) && how === "closed") return;
  for (const notice of draft.notices.values())
    if (notice.thread === number && notice.state) draft.notices.delete(notice.id);
  if (gate) {
    // The pull request itself already shows how it ended.
    Object.assign(gate, { pull: undefined, offer: gate.offer && { ...gate.offer, head: head ?? gate.offer.head } });
    const status = how === "merged" ? "approved" : "rejected";
    closeGate(draft, gate, { status, text: `The pull request was ${how} by ${by}.`, by });
    gate.pull = number;
  }
  if (how === "closed") {
    followRejection(draft, project, node, by);
    return;
  }

  // The reviewer may have edited the report in the pull request, and the text that is merged is the text that runs.
  if (gate?.offer?.kind === "report") copyFile(draft, gate.offer.copy, reportFile(id, gate.offer.name));
  if (isWork) {
    progress.branch = undefined;
    if (head) draft.effects.push({ kind: "delete-branch", branch, head });
  }
  const what = number === undefined ? branch : `pull request ${number}`;
  say(draft, id, `${what}${head ? ` at ${head.slice(0, 7)}` : ""} merged by ${by}`);
  if (hasEnded(project)) setStatus(project, "active");
  if (gate) markApproved(project);
  enter(draft, project, node.next);
}

/** The visit in which the work that is still on the project's branch was last offered. */
export function lastOffer({ workflows }: Definitions, { workflow, progress }: Project): Visit | undefined {
  const visit = numbered(progress.trail).findLast(({ node: id }) => {
    const node = workflows.get(workflow)?.nodes.get(id);
    return node?.kind === "gate" && node.gate === "pr" && node.review.length === 0;
  });
  return progress.branch && !visit?.approved && !visit?.skipped ? visit : undefined;
}
