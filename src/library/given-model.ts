import type { LanguageModelV4 } from "@ai-sdk/provider";
import { chooseModel } from "../agent/models/choose-model.ts";
import { type Model, wrapModel } from "../agent/models/model.ts";
import { modelFacts } from "../agent/models/model-facts.ts";
import type { Settings } from "../core/definitions.ts";
import { MODEL_NAME } from "../files/shared-schemas.ts";
import { OpenRouterLlm } from "./open-router-llm.ts";
import type { AiSdkModel, SquadOptions } from "./types.ts";

/** A name with no provider is an id of OpenRouter's. */
export function specOf(name: string): string {
  return MODEL_NAME.test(name) ? name : `openrouter:${name}`;
}

/** What `llm` and `model` mean for the environment, the settings and each bot's model. */
export function givenModel({ llm, model }: SquadOptions) {
  const router = llm instanceof OpenRouterLlm ? llm : undefined;
  const env = router ? { ...process.env, OPENROUTER_API_KEY: router.apiKey } : process.env;
  let known: Settings;

  function settingsWith(settings: Settings): Settings {
    const spec = model ? specOf(model) : settings.model;
    known = { ...settings, model: spec };
    if (!router) return known;
    const providers = { ...settings.providers, openrouter: { baseUrl: router.baseURL } };
    const usual = chooseModel(undefined, { ...settings, providers, model: undefined }, env, ["openrouter"]);
    return { ...settings, providers, model: spec ?? (usual.kind === "chosen" ? usual.spec : undefined) };
  }

  async function modelFor(): Promise<Model> {
    const given = llm as LanguageModelV4;
    // Providers call themselves "openai.responses" and the like.
    const [provider = "", id] = [given.provider.split(".")[0], given.modelId];
    // A v2 model does not say what it wrote to the cache, which could then not be charged.
    const isCached = provider === "anthropic" && (llm as AiSdkModel).specificationVersion !== "v2";
    const language = isCached ? (await import("../agent/models/connect-provider.ts")).withPromptCache(given) : given;
    const spec = `${provider}:${id}`;
    return wrapModel(language, { name: spec, ...(await modelFacts({ kind: "chosen", spec, provider, id }, known)) });
  }

  return { env, settingsWith, modelFor: llm && !router ? modelFor : undefined };
}
