import { realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Command } from "../../core/definitions.ts";
import { digest } from "../../core/digest.ts";
import { withTurn } from "../../sandbox/slots.ts";
import { fingerprintOf } from "../fingerprint.ts";
import type { Worktree } from "../workspaces.ts";
import { copyFolder } from "./copy-folder.ts";
import { passed } from "./describe-run.ts";
import { packageCacheKey, setupInputs, surroundings } from "./setup-inputs.ts";
import { packResult, readResult } from "./setup-result.ts";
import { type Origin, setupStore } from "./setup-store.ts";
import type { Ran, ShellOptions } from "./shell.ts";
import { openStation, secretsOf, slotRequest } from "./station.ts";

/** `saving` ends when the package cache is uploaded, which the job need not wait for. */
type Shared = { kind: "stored"; folder: string; saving?: Promise<void> } | { kind: "failed"; ran: Ran };

export const openDefaultBranch = ({ workspaces, isState }: ShellOptions) =>
  workspaces.open({ onConflict: "skip", isState });

/**
 * The result of `setup` for the worktree as it was opened. It is made in a worktree of its own, which no bot has
 * touched, and from the default branch's code whenever that gives the same inputs or there are secrets.
 */
export async function sharedSetup(options: ShellOptions, setup: Command, signal: AbortSignal): Promise<Shared> {
  const { machine, worktree } = options;
  const store = setupStore(machine.cacheRoot);
  const secrets = Object.values(secretsOf(setup, machine.env));
  const place = [surroundings(options), realpathSync(tmpdir())];

  async function keysOf(tree: Worktree) {
    const sources = await tree.sources("opened");
    const { all, manifests } = await setupInputs(setup, tree, sources);
    const keys = { default: digest(place, all), branch: digest(place, fingerprintOf(sources)) };
    return { ...keys, sources, manifests, cacheKey: packageCacheKey(setup, sources) };
  }
  type Keys = Awaited<ReturnType<typeof keysOf>>;

  async function build(origin: Origin, tree: Worktree, keys: Keys, cacheKey: string): Promise<Shared> {
    // Pull requests from forks can read the default branch's caches, so private packages stay out of them.
    const carrier = secrets.length > 0 ? undefined : machine.packageCache;
    const station = await openStation({ ...options, worktree: tree });
    try {
      const cache = join(station.dir, "cache");
      // The default branch starts afresh when its lock files change, which keeps its cache from growing for ever.
      const seed = await store.fromDefaultBranch((one) => origin === "branch" || readResult(one).cacheKey === cacheKey);
      if (seed) await copyFolder(join(seed, "cache"), cache);
      const wasWarm = seed || (await carrier?.restore(cacheKey, cache));
      await station.provideManagers(keys.sources);
      const ran = await tree.setAside(() => station.setUp(setup, signal));
      if (!passed(ran.ending)) return { kind: "failed", ran };
      await packResult(tree, station.dir, { secrets, manifests: keys.manifests, cacheKey: keys.cacheKey });
      const folder = await store.add(origin, keys[origin], station.dir);
      const saving = origin === "default" && !wasWarm ? carrier?.save(cacheKey, join(folder, "cache")) : undefined;
      return { kind: "stored", folder, saving };
    } finally {
      await station.close();
    }
  }

  function once(origin: Origin, keys: Keys, make: () => Promise<Shared>): Promise<Shared> {
    // Names are few, since each leaves a folder behind.
    const name = `setup-${digest(machine.cacheRoot, keys[origin]).slice(0, 2)}`;
    return withTurn(name, slotRequest(options, "setup", signal), async () => {
      const folder = await store.find(origin, keys[origin]);
      return folder ? { kind: "stored", folder } : make();
    });
  }

  const own = await keysOf(worktree);
  const folder = (await store.find("default", own.default)) ?? (await store.find("branch", own.branch));
  if (folder) return { kind: "stored", folder };
  return within(await openDefaultBranch(options), async (main) => {
    const trusted = await keysOf(main);
    return secrets.length > 0 || trusted.default === own.default
      ? once("default", trusted, () => build("default", main, trusted, trusted.cacheKey))
      : once("branch", own, async () =>
          within(await worktree.reopen(), (copy) => build("branch", copy, own, trusted.cacheKey)),
        );
  });
}

export function within<T>(worktree: Worktree, action: (worktree: Worktree) => Promise<T>): Promise<T> {
  return action(worktree).finally(worktree.close);
}
