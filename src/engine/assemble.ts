import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { tokenOf } from "../core/channels/address.ts";
import { digest } from "../core/digest.ts";
import type { GitRepository } from "../store/git/git-repository.ts";
import type { Machine } from "../workspace/shell/shell.ts";
import type { Workspaces } from "../workspace/workspaces.ts";
import type { Runtime, Surroundings } from "./runtime.ts";
import { openTracer } from "./tracing/tracer.ts";
import { realWorld } from "./world/real-world.ts";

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
