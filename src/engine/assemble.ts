import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { secretVariables } from "../agent/extensions/secret-variables.ts";
import { channelSecrets, tokenOf } from "../core/channels/address.ts";
import type { Settings } from "../core/definitions.ts";
import { digest } from "../core/digest.ts";
import { createSecretFilter } from "../secrets/create-filter.ts";
import type { SecretFilter } from "../secrets/secret-filter.ts";
import type { GitRepository } from "../store/git/git-repository.ts";
import type { ReadSnapshot } from "../store/snapshot.ts";
import type { Machine } from "../workspace/shell/shell.ts";
import type { Workspaces } from "../workspace/workspaces.ts";
import { realWorld } from "./real-world.ts";
import type { Runtime, Surroundings } from "./runtime.ts";
import { openTracer } from "./tracing/tracer.ts";

interface Parts extends Omit<Surroundings, "repository" | "workspaces" | "now" | "machine"> {
  /** What only the entry point knows of the machine. */
  machine(): Promise<Pick<Machine, "hide" | "install" | "packageCache"> & { cacheHome: string }>;
  repository: GitRepository;
  runner: Omit<Runtime["runner"], "nonce" | "shows">;
}

/** A runtime on real git, real models and, given a forge, real GitHub. */
export function assemble({ runner, ...parts }: Parts): { runtime: Runtime; around: Surroundings } {
  const { repository } = parts;
  let workspaces: Promise<Workspaces> | undefined;
  const around: Surroundings = {
    ...parts,
    tracer: openTracer(parts),
    async machine() {
      const { cacheHome, hide, ...rest } = await parts.machine();
      const cacheRoot = join(cacheHome, "repositories", digest(repository.gitDir));
      return {
        ...rest,
        env: parts.env,
        hide: [...hide, repository.gitDir],
        cacheRoot,
        toolsDir: join(cacheHome, "engines"),
      };
    },
    now: () => new Date().toISOString(),
    workspaces() {
      workspaces ??= import("../workspace/git-workspaces.ts").then(({ gitWorkspaces }) => gitWorkspaces(repository));
      return workspaces;
    },
  };
  const reaches: Runtime["runner"]["reaches"] = ({ channel }, settings) =>
    !parts.signal.aborted && tokenOf(settings, channel, parts.env) !== undefined;
  const runtime: Runtime = {
    ...around,
    world: realWorld(around),
    runner: { reaches, ...runner, nonce: randomUUID(), shows: parts.forge !== undefined },
    resultsFolder: `${repository.gitDir}/forgeline/results`,
  };
  return { runtime, around };
}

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
