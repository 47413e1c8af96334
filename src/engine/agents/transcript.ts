import type { ModelMessage } from "ai";
import type { Job } from "../../core/records.ts";
import type { SecretFilter } from "../../secrets/secret-filter.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { redactAll } from "../redact-all.ts";

const MOST_CHARACTERS = 200_000;
const LEFT_OUT = { type: "text", value: "[This result was not stored. Call the tool again if you need it.]" } as const;

/** What is kept of a job's messages: no secret, no result of the tools in `outside`, and no more than the cap. */
export async function packTranscript(
  messages: ModelMessage[],
  outside: ReadonlySet<string>,
  filter: SecretFilter,
): Promise<string> {
  const kept = await redactAll(
    filter,
    messages.map((message): ModelMessage => {
      if (message.role !== "tool") return message;
      const content = message.content.map((part) =>
        part.type === "tool-result" && outside.has(part.toolName) ? { ...part, output: LEFT_OUT } : part,
      );
      return { ...message, content };
    }),
  );

  for (let most = MOST_CHARACTERS; ; most = Math.max(500, most >> 1)) {
    // A provider checks its own signatures, and the task must stay readable, so neither is cut as the rest is.
    const clip = (key: string, value: unknown) => {
      const room =
        key === "content" ? Math.max(most, MOST_CHARACTERS / 4) : /signature|encrypted/i.test(key) ? Infinity : most;
      return typeof value === "string" && value.length > room ? `${value.slice(0, room).toWellFormed()}\n[cut]` : value;
    };
    const text = `[\n${kept.map((message) => JSON.stringify(message, clip)).join(",\n")}\n]\n`;
    if (text.length <= MOST_CHARACTERS || (most === 500 && kept.length <= 1)) return text;
    // The oldest turn after the task goes, with the results of its calls.
    if (most === 500)
      do kept.splice(1, 1);
      while (kept[1]?.role === "tool");
  }
}

/** Nothing when there is none, or when it has been edited into something else. */
export async function readTranscript(snapshot: Snapshot, { transcript }: Job): Promise<ModelMessage[]> {
  const bytes = transcript && (await snapshot.readState([transcript])).get(transcript);
  try {
    const messages = bytes ? JSON.parse(bytes.toString()) : [];
    return Array.isArray(messages) ? messages : [];
  } catch {
    return [];
  }
}
