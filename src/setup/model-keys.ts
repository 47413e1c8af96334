import { chooseModel, USUAL_KEY_VARIABLES } from "../agent/models/choose-model.ts";
import { channelSecrets } from "../core/channels/address.ts";
import type { Settings } from "../core/definitions.ts";

/** The secrets that the workflows pass to the Action. GitHub keeps names that start with GITHUB_ for itself. */
export function passedKeys(settings: Settings): string[] {
  const forSetup = settings.setup?.secrets.filter((name) => !/^GITHUB_(?!TOKEN$)/i.test(name)) ?? [];
  return [...new Set([...modelKeys(settings), ...forSetup, ...channelSecrets(settings)])];
}

function modelKeys({ providers }: Settings): string[] {
  return [
    ...new Set([...USUAL_KEY_VARIABLES, ...Object.values(providers).flatMap(({ apiKeyEnv }) => apiKeyEnv ?? [])]),
  ];
}

/** The secrets of which any one lets the default model run. Empty when it needs none. */
export function neededKeys(settings: Settings): string[] {
  return modelKeys(settings).filter((name) => {
    const choice = chooseModel(undefined, settings, { [name]: "set" });
    return choice.kind === "chosen" && choice.keyVariable === name;
  });
}
