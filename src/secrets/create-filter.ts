import type { Span } from "./key-shapes.ts";
import { ownSecrets, spellingsOf } from "./own-secrets.ts";
import type { SecretFilter } from "./secret-filter.ts";

/** The run's own secrets are `extra`, and the values of the variables whose names say that they are secret. */
export function createSecretFilter(env: Record<string, string | undefined>, extra: string[] = []): SecretFilter {
  const values = ownSecrets(env, extra);
  const spellings = values.flatMap(spellingsOf);
  const ownSpans = (text: string) => spellings.flatMap((spelling) => occurrences(text, spelling));

  async function allSpans(text: string): Promise<Span[]> {
    const { findKeyShapes } = await import("./key-shapes.ts");
    return merge([...ownSpans(text), ...(await findKeyShapes(text))]);
  }

  return {
    values,
    mask: (text) => blankOut(text, merge(ownSpans(text))),
    redact: async (text) => blankOut(text, await allSpans(text)),
    async find(text) {
      let [line, counted] = [1, 0];
      return (await allSpans(text)).map(({ start, what }) => {
        line += text.slice(counted, start).split("\n").length - 1;
        counted = start;
        return { line, what };
      });
    },
  };
}

function occurrences(text: string, spelling: string): Span[] {
  const spans: Span[] = [];
  for (let start = text.indexOf(spelling); start >= 0; start = text.indexOf(spelling, start + spelling.length)) {
    spans.push({ start, end: start + spelling.length, what: "one of this run's secrets" });
  }
  return spans;
}

/** Sorts spans and joins those that overlap, so that taking one out leaves no part of another behind. */
function merge(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else merged.push({ ...span });
  }
  return merged;
}

function blankOut(text: string, spans: Span[]): string {
  const kept = spans.map(({ start }, index) => text.slice(spans[index - 1]?.end ?? 0, start));
  return [...kept, text.slice(spans.at(-1)?.end ?? 0)].join("[redacted]");
}
