import type { ModelMessage } from "ai";
import type { Job } from "../../core/records.ts";
import type { SecretFilter } from "../../secrets/secret-filter.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { redactAll } from "../redact-all.ts";

const MOST_CHARACTERS = 200_000;
const LEAST_KEPT = 500;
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

  for (let most = MOST_CHARACTERS; ; most = Math.max(LEAST_KEPT, most >> 1)) {
    const text = `[\n${kept.map((message) => shortened(message, most)).join(",\n")}\n]\n`;
    if (text.length <= MOST_CHARACTERS || (most === LEAST_KEPT && kept.length <= 1)) return text;
    if (most > LEAST_KEPT) continue;
    // The bot's oldest turn goes, with the results of its calls. Its last turn and what it was told stay longest.
    const oldest = kept.slice(0, -2).findIndex(({ role }) => role === "assistant");
    const at = Math.max(1, oldest);
    do kept.splice(at, 1);
    while (kept[at]?.role === "tool");
  }
}

/** As JSON, with the middle cut out of each long text. What the bot was told gets more room than the rest. */
function shortened(message: ModelMessage, most: number): string {
  const half = (message.role === "user" ? Math.max(most, MOST_CHARACTERS / 4) : most) >> 1;
  return JSON.stringify(message, (key, value) =>
    // A provider checks its own signatures.
    typeof value === "string" && value.length > 2 * half && !/signature|encrypted/i.test(key)
      ? `${value.slice(0, half)}\n[cut]\n${value.slice(-half)}`.toWellFormed()
      : value,
  );
}

/** The messages as a person or another bot reads them. */
export function plainMessages(messages: ModelMessage[]): { role: string; text: string }[] {
  return messages.map(({ role, content }) => {
    if (typeof content === "string") return { role, text: content };
    const texts = content.flatMap((part) => {
      if (part.type === "text") return part.text;
      if (part.type === "tool-call") return `${part.toolName} ${JSON.stringify(part.input)}`;
      return part.type === "tool-result" && "value" in part.output ? String(part.output.value) : [];
    });
    return { role, text: texts.join("\n") };
  });
}

/** Nothing when there is none, or when it has been edited into something else. */
export async function readTranscript(snapshot: Snapshot, { transcript }: Job): Promise<ModelMessage[]> {
  const bytes = transcript && (await snapshot.readState([transcript])).get(transcript);
  try {
    const messages = bytes ? JSON.parse(bytes.toString()) : [];
    return messages.every(isMessage) ? messages : [];
  } catch {
    return [];
  }
}

function isMessage({ role, content }: ModelMessage): boolean {
  return typeof role === "string" && (typeof content === "string" || content.every(({ type }) => type));
}
