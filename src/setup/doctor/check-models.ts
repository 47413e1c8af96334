import type { ChosenModel } from "../../agent/models/choose-model.ts";
import { probeModel } from "../../agent/models/probe-model.ts";
import type { Definitions } from "../../core/definitions.ts";
import { suggest } from "../../core/suggest.ts";
import { modelFor } from "../../engine/agents/model-for.ts";
import { failed, ok, unknown, type Verdict } from "./check.ts";

/** The models that the bots would use with these variables, and why some bots would have none. */
export function modelsInUse({ bots, settings }: Definitions, env: NodeJS.ProcessEnv) {
  const choices = [...bots.values()].map((bot) => modelFor(bot, settings, env));
  return {
    models: [
      ...new Map(choices.flatMap((choice) => (choice.kind === "chosen" ? [[choice.spec, choice]] : []))).values(),
    ],
    lacks: [...new Set(choices.flatMap((choice) => (choice.kind === "unavailable" ? choice.reason : [])))],
  };
}

export async function checkModel(model: ChosenModel, env: NodeJS.ProcessEnv): Promise<Verdict> {
  const { spec, id, provider, keyVariable } = model;
  if (provider === "scripted") return ok(`${spec} is a script, and needs no server.`);
  const probe = await probeModel(model, env);
  switch (probe.kind) {
    case "served":
      return ok(`${spec} is served${keyVariable ? `, asked with this shell's ${keyVariable}` : ""}.`);
    case "key-refused":
      return keyVariable
        ? failed(`${provider} refuses the key in ${keyVariable}.`, `Put a valid key in ${keyVariable}.`)
        : failed(
            `${provider} wants a key.`,
            `Name its variable as providers.${provider}.api_key_env in forgeline.yml.`,
          );
    case "no-credit":
      return failed(`The key in ${keyVariable} has reached its spending limit.`, `Raise the limit at ${provider}.`);
    case "not-served":
      return failed(`${provider} does not serve "${id}".`, `Change "model". ${suggest(id, probe.models)}`);
    case "unknown":
      return unknown(
        `${spec} could not be checked. ${probe.reason}.`,
        `Check the network and the server's address, and that it serves "${id}".`,
      );
  }
}
