import { type Draft, gateMarked, nodeOf, say } from "../draft.ts";
import type { Fact } from "../facts.ts";
import { reportFile } from "../layout.ts";
import { indent } from "../plain-text.ts";
import { addReport, enter, recordResult } from "../projects/move-project.ts";
import { reworkNode, sendBackToResolve } from "../projects/reach-gate.ts";
import { titleOf } from "../title.ts";
import { closeGate } from "./close-gate.ts";
import { postNotice } from "./notices.ts";
import { blockProject } from "./open-gate.ts";

export const CI_REPORT = "ci.md";
const MOST_CI_ROUNDS = 2;

export function takeConflict(draft: Draft, { marker, files }: Extract<Fact, { kind: "offer-conflicts" }>): void {
  const offered = offeredWork(draft, marker);
  if (!offered) return;
  const { gate, project, node } = offered;
  const text = "The branch conflicts with the default branch, so it goes back to be merged.";
  closeGate(draft, gate, { status: "withdrawn", text });
  if (gate.pull) postNotice(draft, gate.pull, text);
  sendBackToResolve(draft, project, node, files);
}

export function takeCiFailure(draft: Draft, { marker, head, name, log }: Extract<Fact, { kind: "ci-failed" }>): void {
  const offered = offeredWork(draft, marker);
  const pull = offered?.project.progress.pull;
  if (!offered || !pull || pull.ci_waived === head) return;
  const { gate, project, node } = offered;
  const result = `The check "${titleOf(name)}" failed on the pull request.`;
  draft.files.set(reportFile(project.id, CI_REPORT), {
    text: `${result}\n\n${indent(log)}\n`,
  });
  addReport(project, CI_REPORT);
  closeGate(draft, gate, { status: "withdrawn", text: "A check failed." });
  say(draft, project.id, "CI failed");

  if (pull.ci_rounds < MOST_CI_ROUNDS) {
    pull.ci_rounds += 1;
    postNotice(
      draft,
      pull.number,
      `A check failed, so the work goes back to be mended (round ${pull.ci_rounds} of ${MOST_CI_ROUNDS}).`,
    );
    recordResult(project, "CI", result);
    enter(draft, project, reworkNode(draft, project, node));
    return;
  }
  pull.ci_waived = head;
  const summary = `${result} It has been sent back ${MOST_CI_ROUNDS} times. Approving offers the pull request as it is, and \`/changes <advice>\` sends it back once more.`;
  blockProject(draft, project, { reason: "ci", title: "CI keeps failing", summary, reports: [CI_REPORT] });
}

function offeredWork(draft: Draft, marker: string) {
  const gate = gateMarked(draft, marker);
  const project = draft.projects.get(gate?.project ?? "");
  const node = project && nodeOf(draft, project);
  return gate?.offer?.kind === "work" && project && node?.kind === "gate" ? { gate, project, node } : undefined;
}
