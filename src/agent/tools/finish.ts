import * as v from "valibot";
import type { Tool, ToolResult } from "../tool.ts";
import { defineTool } from "./define-tool.ts";

export const MOST_REPORT = 200_000;

export interface Finish {
  outcome: "done" | "noop" | "blocked";
  summary: string;
  /** From 1. */
  branch?: number;
  report?: string;
}

/** What a node asks of the job that ends it. */
export interface Demands {
  /** The conditions to choose from. */
  branches: string[];
  /** The file name of the report that is required. */
  report?: string;
  unmet?(finish: Finish): Promise<string[]>;
}

/** Local servers turn `maxLength` into a grammar of that size, so the cap is kept out of the JSON Schema. */
const textUpTo = (most: number, description: string) =>
  v.pipe(
    v.string(),
    v.description(description),
    v.check((text) => text.length <= most, `Shorten it to ${most} characters at most.`),
  );

const Input = v.object({
  outcome: v.pipe(
    v.picklist(["done", "noop", "blocked"]),
    v.description("noop: nothing needed doing. blocked: only a person can unblock you"),
  ),
  summary: textUpTo(2000, "A few sentences for a person: what you did, or what you need"),
  branch: v.optional(v.pipe(v.number(), v.integer(), v.description("The branch's number, if the task lists branches"))),
  report: v.optional(textUpTo(MOST_REPORT, "The whole report in markdown, if the task asks for one")),
});

/** The schema and the description are the same for every node, so that jobs share the provider's prompt cache. */
export function finishTool(demands: Demands): Tool<Finish> {
  return defineTool({
    name: "finish",
    description: "Ends the job, and is the only way to. Call it last.",
    input: Input,
    async run({ outcome, summary, branch, report }): Promise<ToolResult<Finish>> {
      const finish: Finish = { outcome, summary: summary.trim() };
      if (report?.trim()) finish.report = report;
      if (outcome !== "blocked" && demands.branches.length > 0) finish.branch = branch;

      const faults = missing(finish, demands);
      if (faults.length === 0 && outcome !== "blocked") faults.push(...((await demands.unmet?.(finish)) ?? []));
      if (faults.length === 0) return { kind: "end", value: finish };
      return {
        kind: "error",
        text: ["The job is not finished. Put this right, then call finish again:", ...faults].join("\n- "),
      };
    },
  });
}

function missing(finish: Finish, { branches, report }: Demands): string[] {
  const faults = finish.summary ? [] : ['"summary" is empty.'];
  if (finish.outcome === "blocked") return faults;
  if (branches.length > 0 && branches[(finish.branch ?? 0) - 1] === undefined) {
    const choices = branches.map((condition, index) => `${index + 1} (${condition})`);
    faults.push(`"branch" must be one of: ${choices.join(", ")}.`);
  }
  if (report && !finish.report) faults.push(`"report" must hold the whole text of ${report}.`);
  return faults;
}
