import { chooseEngineModel } from "../../agent/engines/choose-engine-model.ts";
import { chooseModel, type ModelChoice } from "../../agent/models/choose-model.ts";
import type { Bot, Settings } from "../../core/definitions.ts";
import type { Job } from "../../core/records.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Surroundings } from "../runtime.ts";

export function modelFor(bot: Bot, settings: Settings, env: NodeJS.ProcessEnv): ModelChoice {
  return bot.engine ? chooseEngineModel(bot.engine, bot.model, settings, env) : chooseModel(bot.model, settings, env);
}

/** A key that this machine lacks must not stop the squad everywhere else, so such a job is left alone. */
export function whyNotHere(
  job: Job,
  around: Pick<Surroundings, "env" | "modelFor">,
  { definitions }: Snapshot,
): string | undefined {
  const bot = definitions.bots.get(job.bot ?? "");
  if (!bot || (around.modelFor && !bot.engine)) return undefined;
  const choice = modelFor(bot, definitions.settings, around.env);
  return choice.kind === "unavailable" ? choice.reason : undefined;
}
