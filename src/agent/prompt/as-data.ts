/** Marks text as material, in a block that nothing inside it can close. */
export function asData(label: string, text: string): string {
  return `<data from=${JSON.stringify(label)}>\n${text.trimEnd().replace(/<(?=\s*\/?\s*data\b)/gi, "<\\")}\n</data>`;
}

/** Shares `room` characters among texts. Short ones stay whole, and each cut is marked. */
export function shareRoom(texts: string[], room: number): string[] {
  let [left, count, most] = [room, texts.length, Infinity];
  for (const { length } of texts.toSorted((a, b) => a.length - b.length)) {
    if (length > left / count) {
      most = Math.max(200, Math.floor(left / count));
      break;
    }
    left -= length;
    count -= 1;
  }
  return texts.map((text) => {
    if (text.length <= most) return text;
    const half = Math.floor(most / 2);
    return `${text.slice(0, half)}\n[${text.length - 2 * half} characters cut]\n${text.slice(-half)}`.toWellFormed();
  });
}
