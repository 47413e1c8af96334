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

/** JSON that means the same, with escapes for all that a terminal or GitHub's runner would act on. */
export function inertJson(value: unknown, spaces?: number): string {
  return JSON.stringify(value, null, spaces).replace(
    /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]|#(?=#\[)/g,
    (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function indent(text: string, spaces = 4): string {
  return text.trimEnd().replace(/^(?=.)/gm, " ".repeat(spaces));
}

/** A space of no width, after which a mark is only a character. */
export const BREAK = "\u200b";

export function withoutMentions(text: string): string {
  return text.replace(/(?<![a-z\d])@(?=[\w-])/gi, `@${BREAK}`);
}

/** A marker that is indented no longer opens a merge conflict. Doing this twice changes nothing more. */
export function indentConflictMarkers(text: string): string {
  return text.replace(/^<{7}(?= |$)/gm, " $&");
}
