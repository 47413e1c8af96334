import type { Fact } from "../../core/facts.ts";
import { type Gate, type Project, visitNumber } from "../../core/records.ts";
import { isOurs, mayAnswer } from "../authors.ts";
import type { Pull, Thread } from "../forge.ts";
import type { Stage } from "../stage.ts";
import { markerIn } from "../text/marker.ts";
import { findPull } from "./find-pull.ts";
import { readAnswers } from "./read-answers.ts";
import { watchOffer } from "./watch-offer.ts";

/** What a gate's issue or pull request says. `listed` is its entry among the open threads, if that can be trusted. */
export async function watchGate(
  stage: Stage,
  gate: Gate,
  listed: (number: number) => Thread | undefined,
): Promise<Fact[]> {
  const project = stage.snapshot.state.projects.get(gate.project ?? "");
  if (gate.pull && project) return watchPull(stage, project, { number: gate.pull, listed: listed(gate.pull) }, gate);
  if (!gate.issue) return [];

  const pull = project && (await findPull(gate, stage));
  if (!pull) return watchIssue(stage, gate, gate.issue, listed(gate.issue));
  const seen: Fact = {
    kind: "thread-seen",
    marker: gate.marker,
    thread: { kind: "pull", number: pull.number, url: pull.url },
  };
  // Changes that were asked for on the issue still stand. Its closing is only tidying up.
  const asked = (await watchIssue(stage, gate, gate.issue, listed(gate.issue))).flatMap((fact) =>
    pull.state === "open" && fact.kind === "answer" && fact.verdict === "changes"
      ? [{ ...fact, upTo: { comment: fact.upTo?.comment ?? 0, review: 0 } }]
      : [],
  );
  return [seen, ...asked, ...(await watchPull(stage, project, { number: pull.number }, gate))];
}

async function watchIssue(stage: Stage, gate: Gate, number: number, listed: Thread | undefined): Promise<Fact[]> {
  const { forge } = stage;
  const issue: Awaited<ReturnType<typeof forge.thread>> = listed ?? (await forge.thread(number));
  if (!issue) return [{ kind: "thread-lost", number }];
  const comments = issue.comments > 0 ? await forge.comments(number) : [];
  const facts = await readAnswers(stage, gate, { thread: number, comments, reviews: [] });
  if (issue.open) return facts;

  // "Close with comment" is one act, so an answer that settles the gate comes before the closing.
  if (!(await mayAnswer(stage, issue.closedBy))) return [...facts, { kind: "closed-unanswered", number }];
  const by = `@${issue.closedBy?.login}`;
  if (facts.some((fact) => fact.kind === "answer" && fact.by === by && fact.verdict === "approve")) {
    return [...facts, { kind: "closed-unanswered", number }];
  }
  return [...facts, { kind: "answer", marker: gate.marker, verdict: "reject", by, words: "" }];
}

/** A project's pull request is watched between gates too, since a merge counts whenever it comes. */
export async function watchPull(
  stage: Stage,
  project: Project,
  { number, listed }: { number: number; listed?: Thread },
  gate?: Gate,
): Promise<Fact[]> {
  const { forge } = stage;
  const thread: Awaited<ReturnType<typeof forge.thread>> = listed ?? (await forge.thread(number));
  if (!thread) return [{ kind: "thread-lost", number }];
  if (!thread.open) {
    const pull = await forge.pull(number);
    if (pull.state === "merged") return [pullEnded(project, pull, "merged", pull.mergedBy)];
    if (pull.state === "open") return [];
    const counts = await mayAnswer(stage, thread.closedBy);
    return [
      counts ? pullEnded(project, pull, "closed", thread.closedBy?.login) : { kind: "closed-unanswered", number },
    ];
  }
  if (!gate) return [];

  const [comments, reviews] = await Promise.all([
    thread.comments > 0 ? forge.comments(number) : [],
    forge.reviews(number),
  ]);
  const { pull } = project.progress;
  const taken = pull?.number === number ? pull : undefined;
  const answers = await readAnswers(stage, gate, { thread: number, comments, reviews, taken });
  const isAnswered = answers.some(({ kind }) => kind === "answer");
  return taken && !isAnswered ? [...answers, ...(await watchOffer(stage, gate, taken))] : answers;
}

export function pullEnded(project: Project, pull: Pull, how: "merged" | "closed", login: string | undefined): Fact {
  const { number, head } = pull;
  const by = login ? `@${login}` : "someone";
  const seenIn = visitNumber(project.progress);
  return { kind: "pull-ended", how, project: project.id, branch: head.branch, number, seenIn, head: head.commit, by };
}

/** An open thread of ours that the state does not know: one whose opener crashed, or one that is left over. */
export async function watchStray(stage: Stage, listed: Thread): Promise<Fact[]> {
  const marker = markerIn(listed.body, "gate");
  if (!marker || !(await isOurs(stage.forge, listed))) return [];
  // Lists lag, and this may be a thread that we have only just closed.
  if (!(await stage.forge.thread(listed.number))?.open) return [];
  const { kind, number, url } = listed;
  const gate = stage.snapshot.state.gates.values().find((gate) => gate.marker === marker);
  const isAdopted = gate && !gate.issue && !gate.pull;
  const answers = isAdopted ? await watchGate(stage, { ...gate, [kind]: number }, () => undefined) : [];
  return [{ kind: "thread-seen", marker, thread: { kind, number, url } }, ...answers];
}
