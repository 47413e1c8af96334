import type { EngineName, Settings } from "../../core/definitions.ts";
import { chooseModel, isBuiltIn, type ModelChoice } from "../models/choose-model.ts";
import { ENGINES } from "./engines.ts";

const GITHUB_TOKEN = /^(gh[pousr]_|github_pat_)/;
const GITHUB_VARIABLE = /(^|_)(GITHUB|GH)_TOKEN$/;
const PROTOCOL_TITLES = {
  messages: "Anthropic's Messages API",
  responses: "OpenAI's Responses API",
  chat: "OpenAI's Chat Completions API",
};

/** As `chooseModel`, among the providers whose protocol the engine speaks. */
export function chooseEngineModel(
  engine: EngineName,
  spec: string | undefined,
  settings: Settings,
  env: NodeJS.ProcessEnv,
): ModelChoice {
  const { providers, protocol } = ENGINES[engine];
  const usable = Object.keys(providers);
  const named = spec ?? settings.model;
  const provider = named?.split(":")[0] ?? "";
  if (provider === "scripted" || (isBuiltIn(provider) && !usable.includes(provider))) {
    return {
      kind: "unavailable",
      reason: `The engine ${engine} cannot use the model "${named}". Give the bot a "model" from ${usable.join(" or ")}, or from an entry under "providers" that speaks ${PROTOCOL_TITLES[protocol]}.`,
    };
  }
  const choice = chooseModel(spec, settings, env, usable);
  if (choice.kind !== "chosen") return choice;
  if (!GITHUB_TOKEN.test(choice.apiKey ?? "") && !GITHUB_VARIABLE.test(choice.keyVariable ?? "")) return choice;
  return {
    kind: "unavailable",
    reason: `${choice.keyVariable} holds a GitHub token, which a coding engine may not use. Give the bot a "model" whose provider has a key of its own.`,
  };
}
