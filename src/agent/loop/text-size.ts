/** Prose takes about four bytes a token and code about three, so this errs on the high side. */
export const BYTES_PER_TOKEN = 3;

export function estimateTokens(value: unknown): number {
  return Math.ceil(Buffer.byteLength(JSON.stringify(value)) / BYTES_PER_TOKEN);
}

/** Keeps `keep` characters, from the start and the end, and marks the cut. */
export function clip(text: string, keep: number): string {
  if (text.length <= keep) return text;
  const half = Math.floor(keep / 2);
  // Providers refuse half of a surrogate pair.
  const head = text.slice(0, half).replace(/[\ud800-\udbff]$/, "");
  const tail = text.slice(text.length - half).replace(/^[\udc00-\udfff]/, "");
  return `${head}\n[... ${text.length - head.length - tail.length} characters cut ...]\n${tail}`;
}
