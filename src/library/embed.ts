import { existsSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { Failure } from "../core/failure.ts";
import { SETTINGS_FILE } from "../core/layout.ts";
import { describeProblem } from "../core/problem.ts";
import { describeProgress } from "../engine/describe-progress.ts";
import { openLocal } from "../engine/open-local.ts";
import { gitIn } from "../store/git/run-git.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { viewFiles } from "../workspace/view-files.ts";
import { checkOptions } from "./check-options.ts";
import { givenModel } from "./given-model.ts";
import { openLog, resolveLogFiles } from "./log.ts";
import { LEADER_FILE, openFolder } from "./squadforge/open-folder.ts";
import type { ForgeOptions } from "./types.ts";

const LEVELS = { commit: "info", job: "info", warning: "warn" } as const;

/** The engine for a program's options: on its repository, or on a private one for a folder laid out for Squadforge. */
export async function embed(options: ForgeOptions, signal?: AbortSignal) {
  checkOptions(options);
  const given = resolve(options.rootDir ?? ".");
  if (!existsSync(given)) throw new Failure(`The rootDir ${given} does not exist.`);
  const rootDir = realpathSync(given);
  const isFolder = existsSync(join(rootDir, LEADER_FILE)) && !existsSync(join(rootDir, SETTINGS_FILE));
  const folder = isFolder ? await openFolder(rootDir, options) : undefined;
  const { env, settingsWith, modelFor } = givenModel(options);
  const notSetUp = `Run \`forgeline init\` there and commit, or add ${LEADER_FILE}.`;

  const squad = await openLocal({
    cwd: folder?.stateDir ?? rootDir,
    env,
    local: options.local,
    signal,
    role: { takes: "none" },
    overlay(read): Snapshot {
      const snapshot = folder?.overlay(read) ?? read;
      const { definitions } = snapshot;
      return { ...snapshot, definitions: { ...definitions, settings: settingsWith(definitions.settings) } };
    },
    embedding: {
      modelFor,
      childLifeMs: options.sessionTtlMs,
      loop: { wrapUpMs: options.wrapUpThresholdMs, retries: options.llmChatMaxRetries },
      adaptTools: folder?.adaptTools,
    },
    onProgress(progress) {
      if (progress.kind !== "said") log[LEVELS[progress.kind]](describeProgress(progress).trim());
    },
  }).catch((error) => {
    const isNoRepository = error instanceof Failure && error.suggested.includes("git init");
    throw isNoRepository ? new Failure(`${rootDir} is no git repository and has no squad. ${notSetUp}`) : error;
  });

  const snapshot = await squad.around.read({ fetch: false });
  if (snapshot.definitions.bots.size === 0) {
    throw new Failure([`${rootDir} has no squad. ${notSetUp}`, ...snapshot.problems.map(describeProblem)].join("\n"));
  }
  const log = openLog(resolveLogFiles({ ...options, rootDir }), squad.around.filter.mask);
  for (const problem of snapshot.problems) log.warn(describeProblem(problem));
  return {
    squad,
    snapshot,
    rootDir,
    log,
    isFolder,
    view: folder?.view ?? (() => viewFiles(gitIn(squad.checkout.root))),
  };
}
