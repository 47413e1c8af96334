import { Failure } from "../failure.ts";

/** What a result can choose with a line such as `Branch: 2` or `Exit code: 0`. */
export type Label = "Branch" | "Exit code";

const NUMBER = String.raw`#?\d{1,9}(?![\w%]|[.-]\w)`;
const MORE = `(?: ?(?:[,(]? ?(?:or|and|then)|[,/&|]) ?${NUMBER}(?= ?(?:$|[^\\w ]|or |and )))*`;
const DOUBT = /\b(if|unless|whether|otherwise|maybe|perhaps|possibly|would|could|might)\b/i;
const DENIAL = /\b(not|never|cannot|avoid\w*|skip|ruled? out|instead of|rather than)\b|\b(I|we) reject|n['’]t\b/i;
const QUOTED = /^ ?>|~~$|\w.*["“'‘]$/;
/** What follows a mention that is asked or talked about. */
const REMARK = /^ ?(\?|(is|was|seems?|does|did|has|had|means)(n['’]t)?\b)/i;
const CLAUSE_END = /[;,(—–]| - |\b(?:because|since|so)\b/i;
const SENTENCE_LENGTH = 80;

/** The one number that the result chooses. It throws rather than guess, since a wrong guess skips work. */
export function readChoice(result: string, label: Label): number | undefined {
  const pattern = new RegExp(String.raw`(?<!\w-)\b${label}( ?[:：=] ?| )(${NUMBER}${MORE})`, "gi");
  const mentions = result.split(/[\r\n]+/).flatMap((raw) => {
    const line = raw.replace(/[*`]|(?<![^\W_])_|_(?![^\W_])/g, "").replace(/\s+/g, " ");
    const bare = line.replace(/^[ #-]+|[ .]$/g, "");
    return [...line.matchAll(pattern)].map(({ 0: words, 1: joint = "", 2: numbers = "", index }) => {
      const end = index + words.length;
      const [before, after] = [
        line.slice(Math.max(0, index - SENTENCE_LENGTH), index),
        line.slice(end, end + SENTENCE_LENGTH),
      ];
      const isStated = bare === words || (joint !== " " && !isInPassing(before, after));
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

function isInPassing(before: string, after: string): boolean {
  const lead = before.split(/[.!?] /).at(-1) ?? "";
  const [tail = ""] = after.replace(/[.!].*/, "").split(CLAUSE_END);
  const clause = [lead.split(CLAUSE_END).at(-1) ?? "", tail];
  return (
    QUOTED.test(before) ||
    REMARK.test(after) ||
    [lead, tail].some((part) => DOUBT.test(part)) ||
    clause.some((part) => DENIAL.test(part))
  );
}
