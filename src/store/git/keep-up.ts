import { configured, tryGit } from "./run-git.ts";

const HOUR_MS = 3_600_000;

/**
 * Forgeline's own git commands never stop for upkeep, which leaves it to the user's. A server's clone has no user, and
 * would gather loose objects without end. Git decides, by the clone's own settings, whether anything is due.
 */
export function keepUp(cwd: string, env: NodeJS.ProcessEnv): void {
  const git = configured({ cwd, env }, [["core.hooksPath", "/dev/null"]]);
  const collect = () => tryGit(git, ["gc", "--auto", "--quiet"]).catch(() => {});
  setInterval(collect, HOUR_MS).unref();
  collect();
}
