/** Text from files and models cannot drive a terminal. */
export function withoutControls(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "");
}

/** GitHub's runner takes `::` at the start of a line, and `##[` anywhere, for a command. */
export function forRunnerLog(text: string): string {
  return withoutControls(text)
    .replace(/^([^\S\n]*):(?=:)/gm, "$1: ")
    .replaceAll("##[", "# #[");
}

export function indent(text: string, spaces = 4): string {
  return text.trimEnd().replace(/^(?=.)/gm, " ".repeat(spaces));
}

/** A space of no width, after which a mark is only a character. */
export const BREAK = "\u200b";

export function withoutMentions(text: string): string {
  return text.replace(/(?<![a-z\d])@(?=[\w-])/gi, `@${BREAK}`);
}
