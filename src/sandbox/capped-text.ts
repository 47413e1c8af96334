/** Collects text in bounded memory: the first quarter of `limit` characters, and the last three quarters. */
export function cappedText(limit: number) {
  const headSize = Math.floor(limit / 4);
  const tailSize = limit - headSize;
  let head = "";
  let tail = "";
  let total = 0;
  return {
    add(chunk: string): void {
      total += chunk.length;
      const room = headSize - head.length;
      head += chunk.slice(0, room);
      tail += chunk.slice(room);
      if (tail.length > 2 * tailSize) tail = tail.slice(tail.length - tailSize);
    },
    text(): string {
      if (total <= limit) return head + tail;
      // Cuts fall between lines where they can, since a filter cannot recognise half of a secret.
      const start = head.slice(0, head.lastIndexOf("\n") + 1) || head;
      const last = tail.slice(tail.length - tailSize);
      const end = last.slice(last.indexOf("\n") + 1) || last;
      const mark = `[... ${total - start.length - end.length} characters cut ...]`;
      // The trip through UTF-8 replaces half of a surrogate pair, which models' APIs refuse.
      return Buffer.from(`${start}${start.endsWith("\n") ? "" : "\n"}${mark}\n${end}`).toString();
    },
  };
}
