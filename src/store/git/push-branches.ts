import { inspect } from "node:util";
import { Failure, messageOf } from "../../core/failure.ts";
import type { RefUpdate } from "../../core/git-terms.ts";
import type { Publication } from "../repository.ts";
import { isAncestor } from "./is-ancestor.ts";
import { ATTEMPTS, backOff, fetchBranches, type Origin, throwIfDenied } from "./origin.ts";
import { readPush } from "./read-push.ts";
import { setTips, TRACKING } from "./refs.ts";
import { configured, type GitResult, readable } from "./run-git.ts";

const PUSH = ["--porcelain", "--progress", "--atomic", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"];

export async function pushBranches(origin: Origin, updates: RefUpdate[]): Promise<Publication> {
  if (updates.length === 0) return { kind: "landed" };
  for (let attempt = 1; ; attempt++) {
    const result = await push(origin, updates);
    const answer = readPush(result);
    if (answer.kind === "refused") return answer;
    if (answer.kind === "lost") throwIfDenied(result.stderr);

    if (answer.kind === "landed" || answer.kind === "idle") {
      setTips(origin.refs.origin, updates);
      // Git waives the lease when another writer made the very same commit. After a lost answer, that writer is us.
      const beaten = answer.kind === "idle" && attempt === 1 && updates.some(({ from, to }) => from !== to);
      return { kind: beaten ? "raced" : "landed" };
    }
    if (answer.kind === "raced" && attempt === 1) return answer;

    // A push whose answer was lost looks like a rival to its own repeat, and curl may repeat one without telling.
    if (await hasLanded(origin, updates)) return { kind: "landed" };
    if (answer.kind !== "lost") return { kind: "raced" };
    if (attempt === ATTEMPTS) {
      throw new Failure(`Could not push to the remote repository:\n${result.stderr}\nNothing was changed. Try again.`);
    }
    await backOff(attempt);
  }
}

async function hasLanded(origin: Origin, updates: RefUpdate[]): Promise<boolean> {
  // The default branch comes too: a push leaves out only the objects behind tips that both sides know.
  const branches = updates.map(({ branch }) => branch);
  if (origin.refs.origin.has(origin.defaultBranch)) branches.push(origin.defaultBranch);
  await fetchBranches({ ...origin, shallow: false }, branches).catch((error) => {
    throw new Failure(`A push got no answer, so it may or may not have landed. ${messageOf(error)}`);
  });

  const tips = origin.refs.origin;
  const moves = updates.flatMap(({ branch, from, to }) => (to && to !== from ? { to, tip: tips.get(branch) } : []));
  if (moves.length === 0) return updates.every(({ branch, to }) => tips.get(branch) === to);
  const arrived = await Promise.all(moves.map(({ to, tip }) => tip && isAncestor(origin.git, to, tip)));
  return arrived.every(Boolean);
}

async function push({ git: base, meanwhile }: Origin, updates: RefUpdate[]): Promise<GitResult> {
  const { simpleGit } = await import("simple-git");
  const git = configured(base, [
    // Git then moves the tracking refs itself, also in a single-branch clone.
    ["remote.origin.fetch", `+refs/heads/*:${TRACKING}*`],
    // A search for deltas would read blobs that a partial repository lacks.
    ["pack.window", "0"],
  ]);
  // With DEBUG set, simple-git prints the environment, which holds the token.
  const env = { ...git.env, GIT_NO_LAZY_FETCH: "1", [inspect.custom]: () => "(hidden)" };
  let result: GitResult | undefined;
  await simpleGit({
    baseDir: git.cwd,
    // All of it is the user's own or ours, and the user's credentials may depend on any of it.
    allowEnvironment: Object.keys(env),
    allowConfig: ["*"],
    timeout: git.silenceLimit ? { block: git.silenceLimit } : undefined,
    errors(error, { exitCode, stdOut, stdErr }) {
      const stderr = stdErr.length > 0 ? Buffer.concat(stdErr) : Buffer.from(error ? messageOf(error) : "");
      result = { code: exitCode ?? 128, stdout: Buffer.concat(stdOut), stderr: readable(git, stderr) };
      return undefined;
    },
  })
    .env(env)
    .outputHandler(() => meanwhile && setImmediate(meanwhile))
    .raw([
      "push",
      ...PUSH,
      ...updates.map(({ branch, from = "" }) => `--force-with-lease=refs/heads/${branch}:${from}`),
      "origin",
      ...updates.map(({ branch, to = "" }) => `${to}:refs/heads/${branch}`),
    ]);
  return result as GitResult;
}
