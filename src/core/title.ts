/** The first line of a text, short enough for a title. */
export function titleOf(text: string, length = 80): string {
  const line = (/\S.*/.exec(text)?.[0] ?? "").replace(/^#+\s+/, "").trim();
  const chars = [...line.slice(0, length * 2 + 2)];
  if (chars.length <= length) return line;
  return `${chars
    .slice(0, length)
    .join("")
    .replace(/\s+\S{0,20}$/, "")}…`;
}

/** A title's first words, as a name for a file and a branch. */
export function slugOf(title: string): string {
  const plain = title
    .normalize("NFKD")
    .replace(/(?<=\p{Script=Latin})\p{M}+/gu, "")
    .normalize("NFC");
  const words = plain.toLowerCase().match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  let slug = [...(words[0] ?? "untitled")].slice(0, 32).join("");
  for (const word of words.slice(1, 6)) {
    if (slug.length + word.length >= 32) break;
    slug += `-${word}`;
  }
  return slug;
}
