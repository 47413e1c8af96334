import type { Fact, GateAnswered } from "../../core/facts.ts";
import type { Gate, WorkPull } from "../../core/records.ts";
import { mayAnswer } from "../authors.ts";
import type { Comment, Review } from "../forge.ts";
import type { Stage } from "../stage.ts";
import { readCommand, wordsOf } from "../text/read-command.ts";

interface Discussion {
  thread: number;
  comments: Comment[];
  reviews: Review[];
  /** What earlier rounds on the same pull request have already taken. */
  taken?: WorkPull;
}

/** The answers in a gate's thread, oldest first, and the hints that comments need. */
export async function readAnswers(stage: Stage, gate: Gate, discussion: Discussion): Promise<Fact[]> {
  const { thread, comments, reviews, taken } = discussion;
  const { marker } = gate;
  const upTo = { comment: taken?.last_comment ?? 0, review: taken?.last_review ?? 0 };
  const hints: Fact[] = [];
  const answers: GateAnswered[] = [];

  for (const comment of comments.filter(({ id }) => id > (taken?.last_comment ?? 0))) {
    const reading = readComment(gate, comment);
    if (!reading || !(await mayAnswer(stage, comment.author))) continue;
    upTo.comment = comment.id;
    if ("hint" in reading) hints.push({ kind: "hint-needed", marker, thread, comment: comment.id, text: reading.hint });
    else answers.push({ kind: "answer", marker, by: `@${comment.author.login}`, upTo, ...reading });
  }
  for (const review of reviews.filter(({ id }) => id > (taken?.last_review ?? 0))) {
    const isOverruled = reviews.some(
      ({ id, author, state }) => id > review.id && author.login === review.author.login && state === "approved",
    );
    if (review.state !== "changes_requested" || isOverruled || !(await mayAnswer(stage, review.author))) continue;
    upTo.review = review.id;
    const lines = await stage.forge.lineComments(thread, review.id);
    const notes = lines.map(({ path, line, body }) => `${path}${line ? `:${line}` : ""}: ${body}`);
    const words = wordsOf([review.body, ...notes].filter(Boolean).join("\n\n"));
    answers.push({ kind: "answer", marker, verdict: "changes", by: `@${review.author.login}`, words, upTo });
  }
  return [...(answers.length > 0 ? [] : hints), ...settle(answers)];
}

/** Of the answers that no tick has taken yet, an objection outweighs an approval, and no request is dropped. */
function settle(answers: GateAnswered[]): GateAnswered[] {
  // Someone who objects and then approves has changed their mind.
  const standing = answers.filter(
    (answer, index) =>
      !answers.slice(index + 1).some(({ by, verdict }) => by === answer.by && verdict !== answer.verdict),
  );
  const rejection = standing.find(({ verdict }) => verdict === "reject");
  const changes = standing.filter(({ verdict }) => verdict === "changes");
  const [first] = changes;
  if (rejection) return [rejection];
  if (!first) return standing;
  const words = changes.map(({ by, words }) => (by === first.by ? words : `${by}: ${words}`)).join("\n\n");
  return [{ ...first, words: wordsOf(words) }];
}

export function readComment(
  gate: Gate,
  comment: Pick<Comment, "body" | "edited">,
): { hint: string } | Pick<GateAnswered, "verdict" | "words"> | undefined {
  const command = readCommand(comment.body);
  if (!command) return undefined;
  if (command.kind === "typo") return { hint: `That is not a command. Did you mean \`/${command.meant}\`?` };
  const { name, words } = command;
  if (name !== "approve" && name !== "changes" && name !== "reject") return undefined;
  // Any writer can edit anyone's comment, and GitHub does not say who did.
  if (comment.edited) return { hint: "An edited comment does not count as an answer. Post it again as a new one." };
  if (name === "approve" && gate.offer) return { hint: "This gate is approved by merging its pull request." };
  if (name === "changes" && !words) return { hint: "Say what should change: `/changes <what>`." };
  return { verdict: name, words };
}
