import { nearest } from "../../core/suggest.ts";

const COMMANDS = ["approve", "changes", "reject", "pause", "resume", "cancel", "forge"] as const;
export const MOST_WORDS = 10_000;

export type CommentCommand =
  { kind: "command"; name: (typeof COMMANDS)[number]; words: string } | { kind: "typo"; meant: string };

/** A command starts a comment, so one that is quoted or merely mentioned is not a command. */
export function readCommand(body: string): CommentCommand | undefined {
  const text = body.trim();
  const [start, typed = ""] = /^\/([a-z]{3,20})(?![\p{L}\p{N}_/?-]|\.\w)[.,:!]*/iu.exec(text) ?? [];
  if (!start) return undefined;
  const name = COMMANDS.find((command) => command === typed.toLowerCase());
  if (name) return { kind: "command", name, words: wordsOf(text.slice(start.length)) };
  // `/merge` is as near to `/forge` as a slip would be, and means something else.
  const meant = typed.toLowerCase() === "merge" ? undefined : nearest(typed, COMMANDS);
  return meant === undefined ? undefined : { kind: "typo", meant };
}

export function wordsOf(text: string): string {
  // Line ends can halve the length, so this much is enough to tell whether it is too long.
  const start = text.trim().slice(0, 2 * MOST_WORDS + 2);
  const words = start.replace(/\r\n?/g, "\n");
  return words.length > MOST_WORDS ? `${words.slice(0, MOST_WORDS)}\n[cut: the rest is on GitHub]` : words;
}
