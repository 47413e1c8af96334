import { tmpdir } from "node:os";
import { join } from "node:path";
import { getInput } from "@actions/core";
import { context } from "@actions/github";
import { later } from "../core/deadlines.ts";
import { Failure } from "../core/failure.ts";
import { assemble } from "../engine/assemble.ts";
import { guardSecrets } from "../engine/guard-secrets.ts";
import { duration, readTyped } from "../files/scalars.ts";
import { restForge } from "../github/rest/rest-forge.ts";
import { openRemote } from "../store/git/open-remote.ts";
import { snapshotReader } from "../store/snapshot.ts";
import { logProgress, maskWith } from "./log.ts";
import type { Event } from "./read-event.ts";

const STARTED = new Date().toISOString();

export function connectForge() {
  const { owner, repo } = context.repo;
  const token = getInput("github-token");
  if (!token) throw new Failure("The input github-token is empty. Leave it out to use the workflow's own token.");
  return restForge({ apiUrl: context.apiUrl, serverUrl: context.serverUrl, repository: `${owner}/${repo}`, token });
}

/** The Action works in a repository of its own, and never on the event's commit. */
export async function openRun(event: Event, takes: "one" | "none") {
  const { env } = process;
  const forge = connectForge();
  const token = getInput("github-token");
  const attempt = context.runAttempt || 1;
  const dir = join(env.RUNNER_TEMP ?? tmpdir(), `forgeline-${context.runId}-${attempt}.git`);
  const repository = await openRemote({ dir, url: `${forge.url}.git`, token, defaultBranch: event.defaultBranch });
  const { filter, read } = guardSecrets(env, token, snapshotReader(repository));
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
      cacheHome: join(env.RUNNER_TEMP ?? tmpdir(), "forgeline-cache"),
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
      holder: { kind: "run", id: context.runId, attempt },
      url: `${forge.url}/actions/runs/${context.runId}`,
    },
  });
  return { ...parts, repository };
}

export type ActionRun = Awaited<ReturnType<typeof openRun>>;
