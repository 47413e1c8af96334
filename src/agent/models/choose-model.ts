import type { Settings } from "../../core/definitions.ts";
import { suggest } from "../../core/suggest.ts";

export interface ChosenModel {
  kind: "chosen";
  /** `provider:id`. */
  spec: string;
  provider: string;
  id: string;
  baseUrl?: string;
  apiKey?: string;
  /** The variable that `apiKey` came from. */
  keyVariable?: string;
}

export type ModelChoice = ChosenModel | { kind: "unavailable"; reason: string };

type Environment = Readonly<Record<string, string | undefined>>;

/** In the order in which they are tried when no model is named. */
const BUILT_IN = new Map([
  ["anthropic", { variables: ["ANTHROPIC_API_KEY"], model: "claude-sonnet-5-5" }],
  ["openai", { variables: ["OPENAI_API_KEY"], model: "gpt-6.1-sol" }],
  ["google", { variables: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"], model: "gemini-3.8-flash" }],
  ["openrouter", { variables: ["OPENROUTER_API_KEY"], model: "anthropic/claude-sonnet-5.5" }],
]);

/** The variables that the built-in providers take their keys from. */
export const KEY_VARIABLES: readonly string[] = [...BUILT_IN.values()].flatMap(({ variables }) => variables);

/** The first of each provider's, which is the one that people are told to set. */
export const USUAL_KEY_VARIABLES = [...BUILT_IN.values()].flatMap(({ variables }) => variables.slice(0, 1));

/** `spec` is the bot's own model. Left out, the settings name one, or else the first key of `among` that is set does. */
export function chooseModel(
  spec: string | undefined,
  settings: Settings,
  env: Environment,
  among = [...BUILT_IN.keys()],
): ModelChoice {
  const keyVariableOf = (provider: string) => variablesOf(provider, settings).find((name) => env[name]?.trim());
  const named = spec ?? settings.model;
  if (named === undefined) {
    const provider = among.find(keyVariableOf);
    if (provider) return chooseModel(`${provider}:${BUILT_IN.get(provider)?.model}`, settings, env);
    const variables = among.map((provider) => variablesOf(provider, settings)[0]);
    return unavailable(`No model key is set. Set one of ${variables.join(", ")}, or name a "model" in forgeline.yml.`);
  }

  const problem = modelProblem(named, settings);
  if (problem) return unavailable(problem);
  const { provider, id } = split(named);
  const variables = variablesOf(provider, settings);
  const keyVariable = keyVariableOf(provider);
  if (variables.length > 0 && !keyVariable) {
    return unavailable(`The model "${named}" needs a key. Set ${variables.join(" or ")}.`);
  }
  const baseUrl = settings.providers[provider]?.baseUrl;
  const key = keyVariable ? { apiKey: env[keyVariable]?.trim(), keyVariable } : {};
  return { kind: "chosen", spec: named, provider, id, ...(baseUrl ? { baseUrl } : {}), ...key };
}

/** What is wrong with a model's name, whichever keys are set. */
export function modelProblem(spec: string, settings: Settings): string | undefined {
  const { provider, id } = split(spec);
  if (!provider || !id) return `The model "${spec}" must be written as provider:model, such as "openai:gpt-6.1-sol".`;
  if (provider === "scripted" || BUILT_IN.has(provider)) return undefined;
  if (!Object.hasOwn(settings.providers, provider)) {
    const known = new Set([...BUILT_IN.keys(), "scripted", ...Object.keys(settings.providers)]);
    return `The provider "${provider}" is neither built in nor under "providers" in forgeline.yml. ${suggest(provider, [...known])}`;
  }
  if (settings.providers[provider]?.baseUrl) return undefined;
  return `The provider "${provider}" has no address. Set providers.${provider}.base_url in forgeline.yml.`;
}

/** An id may hold colons of its own, as in `local:qwen3:8b`. */
function split(spec: string): { provider: string; id: string } {
  const [provider = "", ...rest] = spec.split(":");
  return { provider, id: rest.join(":").trim() };
}

function variablesOf(provider: string, settings: Settings): string[] {
  const own = settings.providers[provider]?.apiKeyEnv;
  return own ? [own] : (BUILT_IN.get(provider)?.variables ?? []);
}

function unavailable(reason: string): ModelChoice {
  return { kind: "unavailable", reason };
}

export function isBuiltIn(provider: string): boolean {
  return BUILT_IN.has(provider);
}
