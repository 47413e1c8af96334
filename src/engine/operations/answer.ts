import type { Fact, Verdict } from "../../core/facts.ts";
import { EXIT, Failure } from "../../core/failure.ts";
import type { Gate, Offer } from "../../core/records.ts";
import { baseOf } from "../../github/gates/find-pull.ts";
import { MOST_WORDS, wordsOf } from "../../github/text/read-command.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Runtime, Surroundings } from "../runtime.ts";
import { caughtUp, tick } from "../tick.ts";
import { gateNamed, projectNamed } from "./look-up.ts";

interface Answer {
  gate: string;
  verdict: Verdict;
  words: string;
  /** `@login` when GitHub vouches for it, and otherwise the name in git's settings. */
  by: string;
}

/** Answers a gate from a terminal. Being able to push the state is what shows write access. */
export async function answerGate(
  runtime: Runtime,
  around: Surroundings,
  { gate: name, verdict, by, ...answer }: Answer,
) {
  const words = wholeWords(answer.words);
  if (verdict === "changes" && !words) throw new Failure("Say what should change: forgeline changes <gate> <what>.");
  const before = await runtime.read({ fetch: true });
  const { id } = await gateNamed(runtime, before, name);
  const snapshot = await caughtUp(runtime, before);
  const gate = await gateNamed(runtime, snapshot, id);
  if (gate.project) projectNamed(snapshot, gate.project);
  refuseUnlessAllowed(gate, { verdict, by }, snapshot, around);

  const fact: Fact =
    verdict === "approve" && gate.offer
      ? await merge(around, snapshot, { gate, offer: gate.offer, by })
      : { kind: "answer", marker: gate.marker, verdict, by, words };
  const outcome = await tick(runtime, {
    snapshot: fact.kind === "answer" ? snapshot : undefined,
    facts: [fact],
    observe: false,
  });

  const closed = outcome.commits
    .flatMap(({ plan }) => plan.finished.gates)
    .find(({ marker }) => marker === gate.marker);
  const after = closed ?? outcome.snapshot.state.gates.get(gate.id);
  if (!after || (after.answered_by !== by && !after.approved_by.includes(by))) {
    throw new Failure(
      `The answer was not taken: gate ${gate.id} was answered meanwhile, or what it shows has changed.`,
      {
        exit: EXIT.conflict,
        suggested: ["forgeline status"],
      },
    );
  }
  return { outcome, gate: after };
}

/** A long comment is cut, as GitHub has the rest. These words are kept nowhere else. */
export function wholeWords(text: string): string {
  const words = wordsOf(text);
  if (words.length <= MOST_WORDS) return words;
  throw new Failure(`An answer can have ${MOST_WORDS} characters. Give a shorter one, or point to a file.`);
}

function refuseUnlessAllowed(
  gate: Gate,
  { verdict, by }: Pick<Answer, "verdict" | "by">,
  snapshot: Snapshot,
  around: Surroundings,
) {
  const { approvers } = snapshot.definitions.settings;
  const where = gate.url ? ` Answer it at ${gate.url}` : "";
  if (approvers.length > 0 && !approvers.includes(by.replace("@", "").toLowerCase())) {
    throw new Failure(
      `Only ${approvers.join(", ")} may answer gates, and you are ${by}. If that is wrong, set GH_TOKEN or \`git config github.user\`.${where}`,
    );
  }
  if (verdict !== "approve" || !around.onGitHub) return;
  if (gate.offer) {
    const link = gate.url ?? `the pull request from ${gate.offer.branch}, once the next run has opened it`;
    throw new Failure(`This gate is approved by merging: ${link}`, { exit: EXIT.refused });
  }
  // Otherwise one person could count twice, once by name and once by login.
  if (gate.approvals > 1 && !by.startsWith("@")) {
    throw new Failure(`This gate counts ${gate.approvals} people by their logins, so it needs GH_TOKEN.${where}`);
  }
}

async function merge(
  around: Surroundings,
  snapshot: Snapshot,
  { gate, offer, by }: { gate: Gate; offer: Offer; by: string },
): Promise<Fact> {
  const { repository } = around;
  const { branch } = offer;
  const into = baseOf(offer, { snapshot, defaultBranch: repository.defaultBranch });
  const workspaces = await around.workspaces();
  for (let tries = 0; tries < 5; tries++) {
    const merged = await workspaces.merge({ branch, into, message: `Merge ${branch}, approved by ${by}` });
    if (merged.kind === "conflict") {
      throw new Failure(`${branch} conflicts with ${into} in ${merged.files.join(", ")}. Nothing was merged.`, {
        exit: EXIT.conflict,
        suggested: [`forgeline changes ${gate.id} "Resolve the conflicts"`],
      });
    }
    const head = await repository.tip(branch);
    const { from, to } = merged.update;
    const publication = from === to ? ({ kind: "landed" } as const) : await repository.publish([merged.update]);
    if (publication.kind === "refused")
      throw new Failure(`Nothing was merged. ${publication.reason}`, { exit: EXIT.refused });
    if (publication.kind === "landed")
      return { kind: "pull-ended", how: "merged", project: gate.project ?? "", branch, visit: gate.visit, head, by };
  }
  throw new Failure(`${into} keeps moving, so nothing was merged. Try again.`, { exit: EXIT.conflict });
}
