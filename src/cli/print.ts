import { EXIT, Failure } from "../core/failure.ts";
import { forRunnerLog, indent, inertJson, withoutControls } from "../core/plain-text.ts";
import { describeProblem } from "../core/problem.ts";
import type { Reply } from "./command.ts";
import { programName } from "./program-name.ts";

const JSON_SCHEMA = 1;

export function envelopeOf({ data, exit = 0, error, findings = [], suggested = [] }: Reply) {
  return { schema: JSON_SCHEMA, ok: exit === 0, exit_code: exit, error, findings, suggested, ...data };
}

export function errorReply(error: unknown, message: string): Reply {
  if (!(error instanceof Failure)) return { text: "", error: message, exit: EXIT.failed };
  return { text: "", error: message, exit: error.exit, findings: error.findings, suggested: error.suggested };
}

export function printReply(reply: Reply, { json }: { json: boolean }): void {
  const { error, findings = [], suggested = [] } = reply;
  // A reader such as `head` may stop listening, which is no error of ours.
  if (process.stdout.listenerCount("error") === 0) process.stdout.on("error", () => {});
  if (json) {
    process.stdout.write(`${inertJson(envelopeOf(reply))}\n`);
    return;
  }
  const { text } = reply;
  const next = suggested.length > 0 ? `Next: ${suggested.map(asTyped).join("\n  or: ")}` : "";
  const complaints = [...findings.map(describeProblem), ...(error ? [error] : [])].join("\n");
  if (text) process.stdout.write(`${plain(text)}\n`);
  if (complaints) note(text ? `\n${complaints}` : complaints);
  if (next && error) note(next);
  else if (next) process.stdout.write(`\n${plain(next)}\n`);
}

function asTyped(command: string): string {
  return command.replace(/^forgeline\b/, programName);
}

/** Progress and complaints go to standard error, so that standard output stays the answer. */
export function note(text: string): void {
  process.stderr.write(`${plain(text)}\n`);
}

function plain(text: string): string {
  return process.env.GITHUB_ACTIONS ? forRunnerLog(text) : withoutControls(text);
}

export function columns(rows: string[][]): string {
  const widths: number[] = [];
  for (const row of rows)
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, cell.length);
  return rows
    .map((row) =>
      row
        .map((cell, index) => cell.padEnd(widths[index] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

export function section(heading: string, body: string): string[] {
  return body ? [`${heading}\n${indent(body, 2)}`] : [];
}

/** Names and their values as two columns, without those that have none. */
export function namedValues(values: Record<string, string | undefined>): string {
  return columns(Object.entries(values).flatMap(([name, value]) => (value ? [[name, value]] : [])));
}
