import type { LanguageModelV4, LanguageModelV4Prompt, LanguageModelV4StreamPart } from "@ai-sdk/provider";
import { simulateReadableStream } from "ai";
import { Failure } from "../../core/failure.ts";
import { readScript, type ScriptEntry, type ScriptedJob, type ScriptedTurn } from "./read-script.ts";

/** Plays the first entry of the script that matches the job, one item for each call. */
export function scriptedModel(file: string, bytes: Uint8Array | undefined, job: ScriptedJob): LanguageModelV4 {
  const entries = readScript(file, bytes);
  const which = `bot ${job.bot}, ${job.node ? `node ${job.node}, ` : ""}visit ${job.visit}, attempt ${job.attempt}`;
  let entry: ScriptEntry | undefined;
  let played = 0;
  return {
    specificationVersion: "v4",
    provider: "scripted",
    modelId: file,
    supportedUrls: {},
    doGenerate: () => Promise.reject(new Error("A scripted model only streams.")),
    async doStream({ prompt }) {
      entry ??= entries.find((candidate) => matches(candidate, job, prompt));
      if (!entry) throw new Failure(`${file} has no entry for this job (${which}). Add one under "jobs".`);
      const turn = entry.turns[played++];
      if (!turn) {
        throw new Failure(
          `${file} has no turn ${played} for this job (${which}). End its "turns" with a call to finish.`,
        );
      }
      const chunks = partsOf(turn, `call_${prompt.length}_${played}`);
      return { stream: simulateReadableStream({ chunks, initialDelayInMs: null, chunkDelayInMs: null }) };
    },
  };
}

function matches(entry: ScriptEntry, job: ScriptedJob, prompt: LanguageModelV4Prompt): boolean {
  const keys = ["bot", "node", "visit", "attempt"] as const;
  if (keys.some((key) => entry[key] !== undefined && entry[key] !== String(job[key]))) return false;
  const texts = prompt.flatMap(({ content }) =>
    typeof content === "string" ? [content] : content.map((part) => (part.type === "text" ? part.text : "")),
  );
  return texts.join("\n").includes(entry.prompt_includes ?? "");
}

function partsOf({ text, tool, input }: ScriptedTurn, id: string): LanguageModelV4StreamPart[] {
  const parts: LanguageModelV4StreamPart[] = [];
  if (text) parts.push({ type: "text-start", id }, { type: "text-delta", id, delta: text }, { type: "text-end", id });
  if (tool) parts.push({ type: "tool-call", toolCallId: id, toolName: tool, input: JSON.stringify(input ?? {}) });
  parts.push({
    type: "finish",
    finishReason: { unified: tool ? "tool-calls" : "stop", raw: undefined },
    usage: {
      inputTokens: { total: undefined, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
      outputTokens: { total: undefined, text: undefined, reasoning: undefined },
    },
  });
  return parts;
}
