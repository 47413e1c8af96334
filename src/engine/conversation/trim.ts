import type { ModelMessage } from "ai";

/** The last `most` messages. Providers want a call with its result, and the user's words before either. */
export function trim(messages: ModelMessage[], most: number): ModelMessage[] {
  let start = Math.max(0, messages.length - most);
  if (start === 0 || messages[start]?.role === "user") return messages.slice(start);
  do start++;
  while (messages[start]?.role === "tool");
  if (messages[start]?.role === "user") return messages.slice(start);
  const asked = messages.slice(0, start).filter(({ role }) => role === "user");
  return [...asked.slice(-1), ...messages.slice(start)];
}
