import { secretVariables } from "../agent/extensions/secret-variables.ts";
import { channelSecrets } from "../core/channels/address.ts";
import type { Settings } from "../core/definitions.ts";
import { createSecretFilter } from "../secrets/create-filter.ts";
import type { SecretFilter } from "../secrets/secret-filter.ts";
import type { ReadSnapshot } from "../store/snapshot.ts";

/**
 * The run's secret filter, and a reader that keeps it up to date: the settings and the workflows can name secrets
 * whose variables do not look like one.
 */
export function guardSecrets(env: NodeJS.ProcessEnv, token: string | undefined, plain: ReadSnapshot) {
  const extra = new Set(token ? [token] : []);
  let current = createSecretFilter(env, [...extra]);
  const filter: SecretFilter = {
    get values() {
      return current.values;
    },
    mask: (text) => current.mask(text),
    redact: (text) => current.redact(text),
    find: (text) => current.find(text),
  };
  const read: ReadSnapshot = async (options) => {
    const snapshot = await plain(options);
    const { settings, workflows } = snapshot.definitions;
    const nodes = [...workflows.values()].flatMap(({ nodes }) => [...nodes.values()]);
    const commands = nodes.flatMap((node) =>
      node.kind === "run" && node.command.kind === "own" ? node.command.command : [],
    );
    const known = extra.size;
    for (const name of [...secretNames(settings), ...commands.flatMap(({ secrets }) => secrets)]) {
      if (env[name]) extra.add(env[name]);
    }
    if (extra.size > known) current = createSecretFilter(env, [...extra]);
    return snapshot;
  };
  return { filter, read };
}

function secretNames(settings: Settings): string[] {
  const { providers, setup } = settings;
  return [
    ...Object.values(providers).flatMap(({ apiKeyEnv }) => apiKeyEnv ?? []),
    ...(setup?.secrets ?? []),
    ...secretVariables(settings),
    ...channelSecrets(settings),
  ];
}
