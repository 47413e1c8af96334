import { join } from "node:path";
import { getInput } from "@actions/core";
import { context } from "@actions/github";
import { later } from "../core/deadlines.ts";
import { assemble } from "../engine/assemble.ts";
import { guardSecrets } from "../engine/guard-secrets.ts";
import { duration, readTyped } from "../files/scalars.ts";
import { restForge } from "../github/rest/rest-forge.ts";
import type { GitRepository } from "../store/git/git-repository.ts";
import { snapshotReader } from "../store/snapshot.ts";
import { logProgress, maskWith } from "./log.ts";
import { ATTEMPT, locateRepository, RUNNER_TEMP } from "./open-repository.ts";
import type { Event } from "./read-event.ts";

const STARTED = new Date(Date.now() - process.uptime() * 1000).toISOString();

export function openRun(event: Event, repository: GitRepository, takes: "one" | "none") {
  const { env } = process;
  const location = locateRepository();
  const forge = restForge(location);
  const { filter, read } = guardSecrets(env, location.token, snapshotReader(repository));
  maskWith(filter);

  // GitHub cancels a run with SIGINT, then SIGTERM, which leaves about ten seconds to keep the work.
  const cancel = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => cancel.abort());

  const parts = assemble({
    repository,
    read,
    filter,
    env,
    forge,
    onGitHub: true,
    machine: async () => ({
      cacheHome: join(RUNNER_TEMP, "forgeline-cache"),
      hide: [env.GITHUB_WORKSPACE ?? []].flat(),
      install: env.RUNNER_ENVIRONMENT === "github-hosted",
      packageCache: (await import("./package-cache.ts")).actionsPackageCache(env),
    }),
    thread: event.thread,
    isSweep: !event.thread && !event.job,
    signal: cancel.signal,
    stoppedAs: "cancelled",
    onProgress: logProgress,
    runner: {
      takes,
      prefers: event.job,
      wakes: true,
      until: later(STARTED, readTyped("The input time-limit", duration, getInput("time-limit") || "350m")),
      holder: { kind: "run", id: context.runId, attempt: ATTEMPT },
      url: `${forge.url}/actions/runs/${context.runId}`,
    },
  });
  return { ...parts, repository };
}

export type ActionRun = ReturnType<typeof openRun>;
