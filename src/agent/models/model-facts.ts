import type { Settings } from "../../core/definitions.ts";
import { type ChosenModel, isBuiltIn } from "./choose-model.ts";
import type { Model, Tokens } from "./model.ts";

interface Listed {
  contextWindow?: number;
  cost(tokens: Tokens): { input: number; output: number };
}

/** The price and the context window: from the settings, and else from the price list that ships in the bundle. */
export async function modelFacts(
  chosen: ChosenModel,
  settings: Settings,
): Promise<Partial<Pick<Model, "contextWindow" | "price">>> {
  const { inputPrice, outputPrice, contextWindow } = settings.models[chosen.spec] ?? {};
  // Someone else's server may charge anything for a model of a well-known name.
  const listed = isBuiltIn(chosen.provider) ? await lookUp(chosen) : undefined;

  const price = (tokens: Tokens) => {
    const cost = listed?.cost(tokens) ?? { input: 0, output: 0 };
    const uncached = listed?.cost({ input: tokens.input, output: 0 }).input;
    const cacheFactor = uncached ? cost.input / uncached : 1;
    const input = inputPrice === undefined ? cost.input : (tokens.input * inputPrice * cacheFactor) / 1e6;
    return input + (outputPrice === undefined ? cost.output : (tokens.output * outputPrice) / 1e6);
  };
  const isPriced = listed || (inputPrice !== undefined && outputPrice !== undefined);
  return { contextWindow: contextWindow ?? listed?.contextWindow, price: isPriced ? price : undefined };
}

async function lookUp({ provider, id }: ChosenModel): Promise<Listed | undefined> {
  const { calcPrice } = await import("@pydantic/genai-prices");
  const calculate = ({ input, output, cacheRead = 0, cacheWrite = 0 }: Tokens) =>
    calcPrice(
      {
        input_tokens: Math.max(input, cacheRead + cacheWrite),
        output_tokens: output,
        cache_read_tokens: cacheRead,
        cache_write_tokens: cacheWrite,
      },
      id,
      { providerId: provider },
    );
  const entry = calculate({ input: 0, output: 0 });
  if (!entry) return undefined;
  return {
    contextWindow: entry.model.context_window,
    cost(tokens) {
      const { input_price, output_price } = calculate(tokens) ?? entry;
      return { input: input_price, output: output_price };
    },
  };
}
