import { messageOf } from "../../core/failure.ts";
import { isWriter } from "../authors.ts";
import type { Forge, Person, Pull } from "../forge.ts";
import { RELAY_JOB } from "../gates/watch-offer.ts";

const MOST_REMARKS = 100;
const MOST_LOGS = 5;

/** What writers said in a pull request's reviews, with each thread's comments together. */
export async function readReviews(forge: Forge, pull: number): Promise<string> {
  const [reviews, lines] = await Promise.all([forge.reviews(pull), forge.lineComments(pull)]);
  const remarks: { author: Person; text: string }[] = [
    ...reviews.flatMap(({ author, state, body }) =>
      body ? { author, text: `@${author.login} (${state}): ${body}` } : [],
    ),
    ...lines
      .toSorted((a, b) => a.thread - b.thread)
      .map(({ author, path, line, body }) => ({
        author,
        text: `${path}${line ? `:${line}` : ""} @${author.login}: ${body}`,
      })),
  ];
  const kept: string[] = [];
  for (const { author, text } of remarks.toReversed()) {
    if (kept.length < MOST_REMARKS && (await isWriter(forge, author))) kept.unshift(text);
  }
  return kept.join("\n\n");
}

/** A token that may not read checks must not cost the person their answer. */
export async function readFailures(forge: Forge, { head }: Pull): Promise<string> {
  try {
    const failed = (await forge.checks(head.commit)).filter(
      ({ name, state }) => state === "failed" && name !== RELAY_JOB,
    );
    const told = failed.map(async (check, index) =>
      index < MOST_LOGS ? `${check.name} failed:\n${await forge.checkLog(check)}` : `${check.name} failed.`,
    );
    return (await Promise.all(told)).join("\n\n");
  } catch (error) {
    return `The checks could not be read: ${messageOf(error)}`;
  }
}
