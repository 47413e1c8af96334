import { rules } from "@secretlint/secretlint-rule-preset-recommend";

export interface Span {
  start: number;
  end: number;
  what: string;
}

/** The keys that Forgeline itself handles, where the preset has no rule or one that is too narrow. */
const OWN_SHAPES: [string, RegExp][] = [
  ["a GitHub token", /\bghs_\d+_[\w-]{8,}(?:\.[\w-]+){0,2}/g],
  ["an Anthropic key", /\bsk-ant-[a-z]{2,10}\d\d-[\w-]{32,}/g],
  ["an OpenAI key", /\bsk-(?:(?:proj|svcacct|admin)-[\w-]{40,}|[A-Za-z\d]{48,})/g],
  ["an OpenRouter key", /\bsk-or-v\d-[A-Za-z\d]{32,}/g],
  ["a Google key", /\bAIza[\w-]{35,}/g],
];

/** Without the rule that obeys `secretlint-disable`, the text cannot switch the others off. */
const SCANNERS = rules.filter(({ meta }) => !meta.id.endsWith("filter-comments"));

/** Sample addresses such as `postgres://app:app@localhost` are everywhere in code, and open nothing. */
const SAMPLE_ADDRESS =
  /^[\w+:]+:\/\/[^@]*@([\w-]+|127\.0\.0\.1|([\w.-]+\.)?(example(\.com|\.org|\.net)?|test|invalid))(?![\w.-])/;

interface Report {
  range: readonly [number, number];
  message: { data?: Record<string, unknown> };
}

/**
 * Runs the preset's rules directly. secretlint's own runner keeps a profile of every call for the life of the process
 * and compares each finding with every other, so its cost grows with the square of both.
 */
export async function findKeyShapes(text: string): Promise<Span[]> {
  // In JSON, the letter of an escaped line end would hide the start of a key that follows it.
  const content = text.replace(/\\[nrt]/g, "  ");
  const spans = OWN_SHAPES.flatMap(([what, pattern]) =>
    [...content.matchAll(pattern)].map(({ 0: key, index }) => ({ start: index, end: index + key.length, what })),
  );
  for (const rule of SCANNERS) {
    const what = `a secret (${rule.meta.id.replace("@secretlint/secretlint-rule-", "")})`;
    const context = {
      sharedOptions: {},
      createTranslator: () => (_id: string, data: unknown) => ({ data }),
      report(report: Report) {
        const [start, end] = rangeOf(report, content);
        if (!SAMPLE_ADDRESS.test(content.slice(start, end))) spans.push({ start, end, what });
      },
    };
    await rule.create(context as never, {}).file?.({ content, contentType: "text", filePath: "", ext: "" } as never);
  }
  return spans;
}

/** The AWS rule gives the key's length, but counts it from the start of the name before the key. */
function rangeOf({ range: [start, end], message }: Report, content: string): [number, number] {
  const key = message.data?.KEY;
  const at = typeof key === "string" && key.length === end - start ? content.indexOf(key, start) : -1;
  return at < 0 ? [start, end] : [at, at + end - start];
}
