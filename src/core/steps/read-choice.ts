import { Failure } from "../failure.ts";

/** What a result can choose with a line such as `Branch: 2` or `Exit code: 0`. */
export type Label = "Branch" | "Exit code";

const NUMBER = String.raw`#?\d{1,9}(?![\w]|[.-]\w)`;
const MORE = `(?: ?(?:,|/|or|and|&) ?${NUMBER}(?= ?(?:$|[^\\w ]|or |and )))*`;
const HEDGE = /\b(not|never|cannot|avoid|skip|if|unless|would|instead of|rather than)\b|n['’]t\b/i;
const CLAUSE_LENGTH = 80;

/** The one number that the result chooses. It throws rather than guess, since a wrong guess skips work. */
export function readChoice(result: string, label: Label): number | undefined {
  const pattern = new RegExp(String.raw`\b${label}( ?[:：=] ?| )(${NUMBER}${MORE})`, "gi");
  const mentions = result.split(/[\r\n]+/).flatMap((raw) => {
    const line = raw.replace(/[*`]|(?<![^\W_])_|_(?![^\W_])/g, "").replace(/\s+/g, " ");
    const bare = line.replace(/^[ #-]+|[ .]$/g, "");
    return [...line.matchAll(pattern)].map(({ 0: words, 1: joint = "", 2: numbers = "", index }) => {
      const lead = line.slice(Math.max(0, index - CLAUSE_LENGTH), index);
      const isHedged = HEDGE.test(lead.split(/[.!?;,(—–]| - /).at(-1) ?? "");
      const isStated = bare === words || (joint !== " " && !isHedged);
      return { words, isStated, numbers: (numbers.match(/\d+/g) ?? []).map(Number) };
    });
  });
  const [first] = mentions;
  if (!first) return undefined;
  const named = [...new Set(mentions.flatMap(({ numbers }) => numbers))];
  const remedy = `Nothing moved. Put "${label}: N" on a line of its own, or pass --${label.toLowerCase().replace(" ", "-")} N.`;
  if (named.length > 1) {
    throw new Failure(
      `The result names more than one ${label.toLowerCase()}: ${named.slice(0, 5).join(", ")}. ${remedy}`,
    );
  }
  if (!mentions.some(({ isStated }) => isStated)) {
    throw new Failure(`The result mentions "${first.words}" only in passing. ${remedy}`);
  }
  return named[0];
}
