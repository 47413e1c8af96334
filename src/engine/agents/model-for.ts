import { chooseEngineModel } from "../../agent/engines/choose-engine-model.ts";
import { chooseModel, type ModelChoice } from "../../agent/models/choose-model.ts";
import type { Bot, Settings } from "../../core/definitions.ts";

export function modelFor(bot: Bot, settings: Settings, env: NodeJS.ProcessEnv): ModelChoice {
  return bot.engine ? chooseEngineModel(bot.engine, bot.model, settings, env) : chooseModel(bot.model, settings, env);
}
