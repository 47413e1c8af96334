import { findCycle } from "./find-cycle.ts";

const MOST_STEPS = 50;

export interface Step {
  number: number;
  title: string;
  after: number[];
  saysAfter?: boolean;
  body: string;
}

export type Steps = { kind: "steps"; steps: Step[] } | { kind: "wrong"; problem: string };

export const STEPS_FORMAT = `If the work falls into parts, put them in the report under the heading "## Steps". Each becomes a todo for a worker of its own:

### 1. A short title
After: none
What to change, in which files, and the test that shows it works.

"After" lists the numbers of the steps that must be done first. Steps that do not wait for each other run at the same time, so they must not change the same files. Each step costs a job: use one for a small change.`;

/**
 * The steps in a report. They are read from its text, so what a person approves or edits is what runs. A step that
 * does not say what it comes after follows the one before it.
 */
export function readSteps(report: string): Steps {
  const steps: Step[] = [];
  /** The numbers of headings that look like steps and were not taken for one. */
  const strays: number[] = [];
  let [fence, isInside, current]: [string | undefined, boolean, Step | undefined] = [undefined, false, undefined];
  for (const line of report.replace(/^\uFEFF/, "").split(/\r\n?|\n/)) {
    const [, marks, rest = ""] = /^\s*(`{3,}(?=[^`]*$)|~{3,})(.*)/.exec(line) ?? [];
    const isCode = fence !== undefined || marks !== undefined;
    if (marks) fence = !fence ? marks : marks.startsWith(fence) && !rest.trim() ? undefined : fence;

    if (!isCode && /^#{1,2}\s/.test(line)) [isInside, current] = [/^#+\s+steps:?\s*$/i.test(line), undefined];
    const [, level, number, title] = /^(#{2,3})\s+(?:step\s+)?(\d{1,4})[.:)]?\s+(\S.*)/i.exec(line) ?? [];
    const before = steps.at(-1);
    if (number && title && level === "###" && isInside && !isCode) {
      current = { number: Number(number), title: title.trim(), after: before ? [before.number] : [], body: "" };
      if (steps.push(current) > MOST_STEPS) return wrong(`There are more than ${MOST_STEPS} steps.`);
      strays.length = 0;
      continue;
    }
    if (number && before) strays.push(Number(number));
    const problem = current && addLine(current, line, isCode);
    if (problem) return wrong(problem);
  }
  const next = (steps.at(-1)?.number ?? 0) + 1;
  if (strays[0] === next) {
    return wrong(
      `Step ${next} would be left out. Start it with "### ${next}.", and before it, close every code block and use no "#" or "##" heading.`,
    );
  }
  return checked(steps.map(({ saysAfter: _, ...step }) => ({ ...step, body: step.body.trim() })));
}

/** Further down a step, "After:" may well be prose, so there it counts only if it names steps. */
function addLine(step: Step, line: string, isCode: boolean): string | undefined {
  const after = isCode
    ? undefined
    : /^[\s*_-]{0,8}(?:after|depends on)[*_]{0,2}:[*_]{0,2}(.*)/i.exec(line)?.[1]?.trim();
  const isFirst = step.body.trim() === "" && !step.saysAfter;
  const isList = !!after && /^(none|nothing|-|—)\.?$|^(steps?|and|[\d\s,#.])+$/i.test(after);
  if (isList && !step.saysAfter)
    Object.assign(step, { after: (after.match(/\d+/g) ?? []).map(Number), saysAfter: true });
  else if (after && isFirst)
    return `Step ${step.number} says "After: ${after.slice(0, 60)}". Write step numbers, such as 1, 2, or none.`;
  else step.body += `${line}\n`;
  return undefined;
}

function checked(steps: Step[]): Steps {
  const byNumber = new Map(steps.map((step) => [step.number, step]));
  for (const step of steps) {
    if (step.number === 0) return wrong("Steps are numbered from 1.");
    if (byNumber.get(step.number) !== step) return wrong(`There are two steps numbered ${step.number}.`);
    const unknown = step.after.find((number) => !byNumber.has(number));
    if (unknown !== undefined) return wrong(`Step ${step.number} comes after step ${unknown}, which does not exist.`);
  }
  const cycle = findCycle([...byNumber.keys()], (number) => byNumber.get(number)?.after ?? []);
  return cycle ? wrong(`These steps wait for each other: ${cycle.join(" → ")}.`) : { kind: "steps", steps };
}

function wrong(problem: string): Steps {
  return { kind: "wrong", problem };
}
