import type { ModelMessage } from "ai";
import type { ToolCall } from "../loop/call-model.ts";
import { resultPart } from "../loop/tool-runner.ts";
import type { Heard } from "./protocols/protocol.ts";

/** What the proxy saw, in the built-in loop's form. Every call has a result, so that any model can go on from it. */
export class Transcript {
  readonly messages: ModelMessage[] = [];
  private readonly unanswered = new Map<string, (text: string) => void>();

  addReply({ text, calls: written }: Heard): ToolCall[] {
    const calls = written.map(({ id, name, input }) => ({ id, name, input: parseInput(input), invalid: false }));
    const content = [
      ...(text ? [{ type: "text" as const, text }] : []),
      ...calls.map(({ id, name, input }) => ({ type: "tool-call" as const, toolCallId: id, toolName: name, input })),
    ];
    if (content.length > 0) this.messages.push({ role: "assistant", content });
    const results = calls.map((call) => {
      const part = resultPart(call, "text", "(The job ended before the model saw a result.)");
      this.unanswered.set(call.id, (value) => Object.assign(part.output, { value }));
      return part;
    });
    if (results.length > 0) this.messages.push({ role: "tool", content: results });
    return calls;
  }

  addResults(results: [id: string, content: unknown][]): void {
    for (const [id, content] of results) {
      this.unanswered.get(id)?.(textOf(content) || "(no output)");
      this.unanswered.delete(id);
    }
  }
}

/** Some tools take a patch or a script in place of JSON. */
function parseInput(input: string): unknown {
  try {
    return JSON.parse(input || "{}");
  } catch {
    return { command: input };
  }
}

export function textOf(content: unknown): string {
  if (!Array.isArray(content)) return String(content ?? "");
  return content.map((part) => part?.text ?? part?.output?.value ?? `[${part?.toolName ?? part?.type}]`).join("\n");
}
