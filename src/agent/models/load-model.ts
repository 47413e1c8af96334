import type { Settings } from "../../core/definitions.ts";
import type { ChosenModel } from "./choose-model.ts";
import { connectProvider } from "./connect-provider.ts";
import { type Model, wrapModel } from "./model.ts";
import { modelFacts } from "./model-facts.ts";
import type { ScriptedJob } from "./read-script.ts";

export interface ModelContext {
  settings: Settings;
  /** Reads a scripted model's file. */
  readFile(path: string): Promise<Uint8Array | undefined>;
  job: ScriptedJob;
}

/** Throws a `Failure` when a scripted model's file is missing or broken. */
export async function loadModel(chosen: ChosenModel, { settings, readFile, job }: ModelContext): Promise<Model> {
  const { spec: name, id, keyVariable } = chosen;
  if (chosen.provider === "scripted") {
    const { scriptedModel } = await import("./scripted-model.ts");
    const contextWindow = settings.models[name]?.contextWindow ?? 1_000_000;
    return wrapModel(scriptedModel(id, await readFile(id), job), { name, contextWindow, price: () => 0 });
  }
  const [language, facts] = await Promise.all([connectProvider(chosen), modelFacts(chosen, settings)]);
  return wrapModel(language, { name, keyVariable, ...facts });
}
