import type { LanguageModelV4, LanguageModelV4CallOptions } from "@ai-sdk/provider";
import { wrapLanguageModel } from "ai";
import { withCacheBreakpoints } from "./cache-breakpoints.ts";
import type { ChosenModel } from "./choose-model.ts";

type Adjust = (call: LanguageModelV4CallOptions) => LanguageModelV4CallOptions;

/** Loads the package of this provider, and of no other. */
export async function connectProvider(chosen: ChosenModel): Promise<LanguageModelV4> {
  const { provider, id, apiKey, baseUrl: baseURL } = chosen;
  switch (provider) {
    case "anthropic": {
      const { createAnthropic } = await import("@ai-sdk/anthropic");
      return withPromptCache(createAnthropic({ apiKey, baseURL })(id));
    }
    case "openai": {
      const { createOpenAI } = await import("@ai-sdk/openai");
      return adjusted(createOpenAI({ apiKey, baseURL }).responses(id), forResponses);
    }
    case "google": {
      const { createGoogle } = await import("@ai-sdk/google");
      return createGoogle({ apiKey, baseURL })(id);
    }
    case "openrouter": {
      const { createOpenRouter } = await import("@openrouter/ai-sdk-provider");
      const model = createOpenRouter({ apiKey, baseURL, compatibility: "strict" }).chat(id, {
        usage: { include: true },
      });
      return id.includes("anthropic/") ? withPromptCache(model) : model;
    }
    default: {
      const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
      return createOpenAICompatible({ name: provider, apiKey, baseURL: baseURL ?? "", includeUsage: true })(id);
    }
  }
}

function adjusted(model: LanguageModelV4, adjust: Adjust): LanguageModelV4 {
  return wrapLanguageModel({
    model,
    middleware: { specificationVersion: "v4", transformParams: async ({ params }) => adjust(params) },
  });
}

export function withPromptCache(claude: LanguageModelV4): LanguageModelV4 {
  return adjusted(claude, (call) => ({ ...call, prompt: withCacheBreakpoints(call.prompt) }));
}

const forResponses: Adjust = (call) => ({
  ...call,
  // The history then holds its own reasoning, and does not depend on what OpenAI has kept.
  providerOptions: { openai: { store: false } },
  // Strict mode, the default of this API, makes every optional field required.
  tools: call.tools?.map((tool) => (tool.type === "function" ? { ...tool, strict: false } : tool)),
});
