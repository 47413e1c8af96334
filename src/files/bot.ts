import * as v from "valibot";
import { type Bot, ENGINE_NAMES } from "../core/definitions.ts";
import type { Parsed, Problem } from "../core/problem.ts";
import { nearest } from "../core/suggest.ts";
import { check, conclude, fields } from "./check.ts";
import { type Document, readDocument } from "./document.ts";
import { amount, choice, list, quote, text } from "./scalars.ts";
import { defined, jobLimitEntries, jobLimitsOf, MODEL_NAME } from "./shared-schemas.ts";
import { isBuiltInName, READ_ONLY_TOOLS, toolsNamed } from "./tool-names.ts";

/** Squadforge and Claude Code have their own spellings. */
export const GRANTING_KEYS = ["tools", "allowed_tools", "allowed-tools"] as const;
const RESTRICTING_KEYS = ["tools", "write", "limits"];
const STEERING_KEYS = ["description", "model", "engine", "temperature", "include"];
/** Claude Code's `hooks` is two letters away from `tools`, and Copilot's `mode` one from `model`. */
const NOT_A_SLIP = ["hooks", "mode"];

export const BOT_SCHEMA = v.object({
  name: v.optional(text),
  description: v.optional(text),
  // Copilot's files may list several models.
  model: v.optional(v.unknown()),
  engine: v.optional(choice(ENGINE_NAMES)),
  temperature: v.optional(v.pipe(amount, v.maxValue(2, "must be between 0 and 2."))),
  tools: v.optional(list),
  allowed_tools: v.optional(list),
  "allowed-tools": v.optional(list),
  disallowedtools: v.optional(list, []),
  write: v.optional(list),
  include: v.optional(list, []),
  limits: v.optional(fields(jobLimitEntries), {}),
});

type Report = (key: string, severity: Problem["severity"], message: string) => void;

export function readBot(file: string, id: string, bytes: Uint8Array): Parsed<Bot> {
  const { value: document, problems: unreadable } = readDocument(file, bytes);
  if (!document) return { problems: unreadable };
  const { value: typed, problems } = check(BOT_SCHEMA, document, file);
  const report: Report = (key, severity, message) => {
    problems.push({ file, line: document.lineOf([key]), severity, message });
  };
  reportSlips(document, report);
  const model = modelOf(document.data.model, report);
  const bot =
    typed &&
    defined<Bot>({
      id,
      file,
      name: typed.name?.trim() || id,
      description: typed.description?.trim() ?? "",
      prompt: document.body.trim(),
      include: typed.include,
      model,
      engine: typed.engine,
      temperature: typed.temperature,
      ...toolsOf(typed, report),
      write: typed.write,
      limits: jobLimitsOf(typed.limits),
    });
  return conclude(bot, problems);
}

/** Other keys are ignored, but a restriction that is ignored would give the bot more than its author meant. */
function reportSlips({ data, lineOf }: Document, report: Report): void {
  for (const key of Object.keys(data)) {
    if (NOT_A_SLIP.includes(key) || Object.hasOwn(BOT_SCHEMA.entries, key)) continue;
    const restriction = nearest(key, RESTRICTING_KEYS);
    const meant = restriction ?? nearest(key, STEERING_KEYS);
    if (meant)
      report(key, restriction ? "error" : "warning", `${quote(key)} is not a known key. Did you mean "${meant}"?`);
  }
  // Line 1 is the fence, so any other line means that the key is there.
  if (data.write === undefined && lineOf(["write"]) > 1) {
    report(
      "write",
      "error",
      '"write" is empty. Use [] for no files, or remove the key for all that are not protected.',
    );
  }
}

function modelOf(typed: unknown, report: Report): string | undefined {
  if (typed === undefined || (typeof typed === "string" && MODEL_NAME.test(typed))) return typed;
  const advice =
    'is not "provider:model", so the default model is used. Write one such as openai:gpt-5, or remove the key.';
  report("model", "warning", `The model ${quote(typeof typed === "string" ? typed : JSON.stringify(typed))} ${advice}`);
  return undefined;
}

function toolsOf(typed: v.InferOutput<typeof BOT_SCHEMA>, report: Report): Pick<Bot, "tools" | "withheld"> {
  const [key = "tools", second] = GRANTING_KEYS.filter((name) => typed[name]);
  if (second) report(second, "error", `"${key}" and "${second}" both list the tools. Keep one.`);
  const denied = new Set(typed.disallowedtools.flatMap((name) => toolsNamed(name.split("(")[0] ?? name)));
  const granted = (typed[key] ?? READ_ONLY_TOOLS).flatMap((name) => {
    if (!name.includes("(")) return toolsNamed(name);
    report(
      key,
      "warning",
      `${quote(name)} grants nothing: a tool cannot be granted in part. Name the whole tool, or remove it.`,
    );
    return [];
  });
  const withheld = [...denied].filter((name) => !isBuiltInName(name));
  return {
    tools: [...new Set(granted)].filter((name) => !denied.has(name)),
    withheld: withheld.length > 0 ? withheld : undefined,
  };
}
