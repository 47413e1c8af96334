import * as v from "valibot";
import type { JobLimits } from "../core/definitions.ts";
import { amount, duration, listOf, listWith, positiveCount, scalar, text } from "./scalars.ts";
import { ODD_SPACE } from "./syntax/parse-yaml.ts";

export const MODEL_NAME = /^[\w.-]+:\S/;
const VARIABLE_NAME = /^[A-Za-z_]\w*$/;
const MAX_TIMEOUT_MS = 5 * 24 * 3_600_000;

export const filledText = v.pipe(text, v.trim(), v.nonEmpty("is empty. Fill it in, or remove the key."));

/** A shell takes a no-break space for part of a word. */
export const commandLine = v.pipe(
  filledText,
  v.check((line) => !/^[^"']*\u00a0/.test(line), ODD_SPACE),
);

export const hosts = listOf(/^(\*\.)?[\w-]+(\.[\w-]+)*(:\d+)?$/, "a host's name alone, such as example.com");

export const httpUrl = v.pipe(
  text,
  v.check(
    (url) => /^https?:\/\//i.test(url) && URL.canParse(url),
    "must be a URL that starts with http:// or https://.",
  ),
);

// The message leaves the value out, since it may be the secret itself.
export const variableName = v.pipe(
  text,
  v.regex(VARIABLE_NAME, "must be the name of an environment variable, such as MY_KEY, and not its value."),
);

export const secretNames = listWith(variableName);

const REPORT_NAME = /^(?!project\.md$)[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]{0,59}\.md$/iu;

export const reportName = scalar(
  'a plain file name such as plan.md, which is not project.md and does not start with "_"',
  (typed) => (REPORT_NAME.test(typed) && typed.endsWith(".md") ? typed : undefined),
);
export const reportNames = listWith(reportName);

export const jobLimitEntries = {
  turns: v.optional(positiveCount),
  timeout: v.optional(
    v.pipe(duration, v.minValue(1000, "must be at least 1s."), v.maxValue(MAX_TIMEOUT_MS, "must be at most 5d.")),
  ),
  usd_per_job: v.optional(amount),
  tokens_per_job: v.optional(positiveCount),
};

export function jobLimitsOf(typed: { [K in keyof typeof jobLimitEntries]?: number }): Partial<JobLimits> {
  return defined({
    turns: typed.turns,
    timeoutMs: typed.timeout,
    usdPerJob: typed.usd_per_job,
    tokensPerJob: typed.tokens_per_job,
  });
}

/** Without its undefined members, a value can be spread over defaults, and is the same after a trip through JSON. */
export function defined<T extends object>(value: T): T {
  return Object.fromEntries(Object.entries(value).filter(([, member]) => member !== undefined)) as T;
}
