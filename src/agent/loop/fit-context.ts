import type { ModelMessage } from "ai";
import { clip, estimateTokens } from "./text-size.ts";

const CUT: ModelMessage = {
  role: "user",
  content:
    "[Earlier turns were cut here to fit the context window. What they did still stands: look again at what you need.]",
};

/**
 * The messages within `room` tokens, or nothing if the pinned ones alone are too many. A cut spoils the provider's
 * prompt cache, so it frees half of the room and is seldom needed. It falls only before a turn, never between a call
 * and its result.
 */
export function fitContext(
  messages: ModelMessage[],
  pinned: ReadonlySet<ModelMessage>,
  room: number,
): ModelMessage[] | undefined {
  if (estimateTokens(messages) <= room) return messages;
  const isPinned = (message: ModelMessage) => pinned.has(message);
  const free = room - estimateTokens([...messages.filter(isPinned), CUT]);
  if (free < 0) return undefined;

  const history = messages.filter((message) => message !== CUT);
  const sizeOf = (some: ModelMessage[]) => estimateTokens(some.filter((message) => !isPinned(message)));
  const join = (start: number, kept: ModelMessage[]) => [...history.slice(0, start).filter(isPinned), CUT, ...kept];
  const [last = history.length, ...earlier] = history
    .flatMap(({ role }, index) => (role === "assistant" ? [index] : []))
    .reverse();

  let start = last;
  let size = sizeOf(history.slice(last));
  if (size <= free) {
    for (const index of earlier) {
      size += sizeOf(history.slice(index, start));
      if (size > free / 2) break;
      start = index;
    }
    return join(start, history.slice(start));
  }

  for (let keep = free; keep >= 100; keep = Math.floor(keep / 2)) {
    const clipped = history.slice(last).map((message) => clipResults(message, keep));
    if (sizeOf(clipped) <= free) return join(last, clipped);
  }
  return join(history.length, []);
}

function clipResults(message: ModelMessage, keep: number): ModelMessage {
  if (message.role !== "tool") return message;
  const content = message.content.map((part) =>
    part.type === "tool-result" && (part.output.type === "text" || part.output.type === "error-text")
      ? { ...part, output: { ...part.output, value: clip(part.output.value, keep) } }
      : part,
  );
  return { ...message, content };
}
