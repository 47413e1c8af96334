import { join } from "node:path";
import { messageOf } from "../core/failure.ts";
import { removeFolder } from "../sandbox/remove-folder.ts";
import { turnsInProcess } from "../store/git/take-turns.ts";
import { copyFolder } from "../workspace/shell/copy-folder.ts";
import type { PackageCache } from "../workspace/shell/shell.ts";

type Service = typeof import("@actions/cache");

/** GitHub's cache service, where the runner offers it. The library finds it through the process's own environment. */
export function actionsPackageCache(env: NodeJS.ProcessEnv): PackageCache | undefined {
  if (!env.RUNNER_TEMP || !env.ACTIONS_RUNTIME_TOKEN || !(env.ACTIONS_RESULTS_URL || env.ACTIONS_CACHE_URL)) {
    return undefined;
  }
  // The service matches an entry by its path as well as its key, so each passes through the same folder.
  const staging = join(env.RUNNER_TEMP, "forgeline-package-cache");
  const inTurn = turnsInProcess();

  const transfer = (action: (service: Service) => Promise<boolean>) =>
    inTurn(async () => {
      try {
        return await action(await import("@actions/cache")).finally(() => removeFolder(staging));
      } catch (error) {
        (await import("@actions/core")).warning(`Going on without the package cache: ${messageOf(error)}`);
        return false;
      }
    });

  return {
    restore: (key, folder) =>
      transfer(async ({ restoreCache }) => {
        if (!(await restoreCache([staging], key))) return false;
        await copyFolder(staging, folder);
        return true;
      }),
    async save(key, folder) {
      await transfer(async ({ saveCache }) => {
        await copyFolder(folder, staging);
        return (await saveCache([staging], key)) >= 0;
      });
    },
  };
}
