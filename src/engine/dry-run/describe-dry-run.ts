import { indent } from "../../core/plain-text.ts";
import type { Rehearsed } from "./rehearsal-world.ts";

export function describeDryRun(steps: Rehearsed[], { diffs }: { diffs: boolean }): string {
  if (steps.length === 0) return "Nothing is due.";
  return steps.map((step) => describeStep(step, diffs)).join("\n");
}

function describeStep(step: Rehearsed, diffs: boolean): string {
  switch (step.kind) {
    case "commit": {
      const lines = step.message.split("\n").filter((line) => line && !/^(\[skip ci\]|Decided-by:)/.test(line));
      return `commit    ${lines.join("\n          ")}${diffs ? `\n${indent(step.diff)}` : ""}`;
    }
    case "gate":
      return `open      ${step.gate}, as ${step.form === "issue" ? "an" : "a"} ${step.form}: ${step.title}`;
    case "comment":
      return `comment   on #${step.thread}${step.state ? `, leaving it ${step.state}` : ""}: ${step.text}`;
    case "message":
      return `send      to ${step.to}: ${step.title}\n${indent(step.text, 10)}`.trimEnd();
    case "dispatch":
      return `dispatch  ${step.job}`;
    case "delete-branch":
      return `delete    branch ${step.branch}`;
    case "assumed":
      return `assume    ${step.subject}: ${step.outcome}`;
    case "job": {
      const prompts = step.prompt ? `\n${indent(`[system]\n${step.system}\n\n[user]\n${step.prompt}`)}` : "";
      return `run       ${step.job}${step.bot ? ` with ${step.bot}` : ""}${prompts}`;
    }
  }
}
