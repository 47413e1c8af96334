import type { ModelMessage, ToolResultPart } from "ai";
import { messageOf } from "../../core/failure.ts";
import { suggest } from "../../core/suggest.ts";
import type { SessionEnding } from "../session.ts";
import type { ToolResult } from "../tool.ts";
import type { Run } from "./ask-model.ts";
import type { ToolCall } from "./call-model.ts";
import type { History } from "./history.ts";
import { clip } from "./text-size.ts";
import { untilAborted } from "./until-aborted.ts";

const MAX_IDENTICAL_FAILURES = 3;

type ToolRun<End> = Pick<Run<End>, "session" | "signal"> & { history: Pick<History, "add" | "resultCharacters"> };

/** Runs a reply's calls in order, and adds a result for every one to the history, whatever happens. */
export function toolRunner<End>({ session, history, signal }: ToolRun<End>) {
  const failures = new Map<string, number>();
  const succeeded = new Set<string>();

  async function execute({ name, input, invalid }: ToolCall): Promise<ToolResult<End>> {
    const tool = session.tools.find((candidate) => candidate.name === name);
    const names = session.tools.map((candidate) => candidate.name);
    if (!tool) return { kind: "error", text: `There is no tool "${name}". ${suggest(name, names)}` };
    if (invalid) return { kind: "error", text: "The input is not valid JSON. Send the call again as one JSON object." };
    return untilAborted(signal, () => tool.execute(input, signal)).catch((error) => ({
      kind: "error",
      text: messageOf(error),
    }));
  }

  /** A success that is new is progress, after which a call that failed is worth another try. */
  function isStuck({ name, input }: ToolCall, failed: boolean): boolean {
    const key = JSON.stringify([name, input]);
    if (failed) failures.set(key, (failures.get(key) ?? 0) + 1);
    else if (!succeeded.has(key)) {
      succeeded.add(key);
      failures.clear();
    }
    return failed && failures.get(key) === MAX_IDENTICAL_FAILURES;
  }

  return async (calls: ToolCall[]): Promise<SessionEnding<End> | undefined> => {
    const results: ToolResultPart[] = [];
    let ending: SessionEnding<End> | undefined;
    try {
      for (const call of calls) {
        if (ending || signal.aborted) break;
        const started = Date.now();
        const result = await execute(call);
        const failed = result.kind === "error";
        // Redaction comes first, since half of a secret is not recognised.
        const text =
          result.kind === "end" ? "Accepted." : clip(await session.redact(result.text), history.resultCharacters);
        results.push(resultPart(call, failed ? "error-text" : "text", text || "(no output)"));
        const error = failed ? clip(text, 500) : undefined;
        session.onCall?.({ kind: "tool", name: call.name, started, error });
        session.onEvent({ kind: "tool", name: call.name, subject: subjectOf(call.input), error });
        if (result.kind === "end") ending = { kind: "ended", value: result.value };
        else if (isStuck(call, failed)) {
          ending = {
            kind: "failed",
            error: `The same call to ${call.name} failed ${MAX_IDENTICAL_FAILURES} times: ${error}`,
          };
        }
      }
    } finally {
      const skipped = notRun(calls.slice(results.length), "the job had ended");
      history.add({ role: "tool", content: [...results, ...skipped.content] });
    }
    return ending;
  };
}

export function notRun(calls: ToolCall[], reason: string): Extract<ModelMessage, { role: "tool" }> {
  return { role: "tool", content: calls.map((call) => resultPart(call, "error-text", `Not run: ${reason}.`)) };
}

export function resultPart({ id, name }: ToolCall, type: "text" | "error-text", value: string): ToolResultPart {
  return { type: "tool-result", toolCallId: id, toolName: name, output: { type, value } };
}

export function subjectOf(input: unknown): string {
  const { pattern, path, file_path, from, command, cmd, outcome, name, glob, botHandle, jobId } = Object(input);
  const subject = [pattern, path, file_path, from, command, cmd, outcome, name, glob, botHandle, jobId].find(
    (value) => typeof value === "string",
  );
  return (subject ?? "").replace(/\s+/g, " ").slice(0, 120);
}
