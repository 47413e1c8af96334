import { BREAK, withoutMentions } from "../../core/plain-text.ts";

/**
 * Markdown that shows as written but does nothing: it mentions nobody, closes no issue, loads no image, and cannot
 * hide text from the reader or break out of the block that holds it.
 */
export function inert(markdown: string): string {
  let fence: string | undefined;
  const lines = defuse(markdown)
    .split(/\r\n?|\n/)
    .map((line) => {
      if (fence) {
        if (new RegExp(`^ {0,3}${fence}${fence[0]}*[ \\t]*$`).test(line)) fence = undefined;
        return line;
      }
      // Only a fence at the margin is surely one, so an indented fence is moved there.
      const opening = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})[ \t]*([\w+-]{0,20})/.exec(line);
      fence = opening?.[1];
      return opening ? `${fence}${opening[2]}` : withoutMarkup(line);
    });
  return [...lines, ...(fence ? [fence] : [])].join("\n");
}

/** For a title, or wherever no markdown is rendered. */
export function defuse(text: string): string {
  return withoutMentions(text)
    .replace(
      /(?<![a-z\d])(clos|fix|resolv)(?=(e[sd]?)?(?![a-z\d])[\s:*_~[\\]*([\w./-]{0,200}#\d|GH-\d|https?:))/gi,
      (word) => `${word[0]}${BREAK}${word.slice(1)}`,
    )
    .replace(/\[(?=(skip[ -](ci|actions)|(ci|actions)[ -]skip|no ci)\])/gi, `[${BREAK}`);
}

/** Text in a code block that nothing in it can close. */
export function fenced(text: string, language = ""): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${defuse(text)}\n${fence}`;
}

/** A name or a path, on one line. */
export function code(text: string): string {
  return `\`${defuse(text).replace(/[`\p{Cc}]/gu, " ")}\``;
}

/** A break after the opening character makes a tag, an image or a hidden link definition plain text. */
function withoutMarkup(line: string): string {
  return line
    .replace(/<(?=[a-z!?/])/gi, `<${BREAK}`)
    .replace(/!(?=\[)/g, `!${BREAK}`)
    .replace(/\](?=:)/g, `]${BREAK}`)
    .replace(/&(?=#|[a-z]+;)/gi, `&${BREAK}`);
}
