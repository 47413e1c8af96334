import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../../core/failure.ts";
import { type Refs, reloadRefs, TRACKING } from "./refs.ts";
import { configured, type Git, tryGit } from "./run-git.ts";

/** The remote, as one repository sees it. */
export interface Origin {
  /** Has the credentials, and may use the network. */
  git: Git;
  refs: Refs;
  defaultBranch: string;
  /** Whether a branch that is new to us comes without its history. */
  shallow: boolean;
  /** Called when a fetch or a push has started, and this process has nothing to do but wait. */
  meanwhile?(): void;
}

export const ATTEMPTS = 3;
/** This many commits reach the merge base of most work branches. */
export const USUAL_DEPTH = 32;
const FETCH = ["fetch", "--progress", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap="];
const DENIED =
  /Authentication failed|could not read (Username|Password)|returned error: 40[134]|Permission (to .* )?denied|not found|does not appear to be a git repository|Host key verification failed/i;

export function withTimeouts(git: Git, silenceLimit = 60_000): Git {
  // Curl's own limit ends the transport helper too.
  return configured({ ...git, silenceLimit }, [
    ["http.lowSpeedLimit", "1"],
    ["http.lowSpeedTime", String(Math.ceil(silenceLimit / 1000))],
  ]);
}

export const backOff = (attempt: number) => sleep(attempt ** 2 * (100 + Math.random() * 100));

export function throwIfDenied(stderr: string): void {
  if (!DENIED.test(stderr)) return;
  throw new Failure(
    `The remote repository denied access:\n${stderr}\nCheck its address, and that your git credentials may write to it. A workflow needs \`contents: write\`.`,
  );
}

/** Runs a command that only reads from the remote, and so can be repeated. */
export async function askOrigin(
  { git, meanwhile }: Pick<Origin, "git" | "meanwhile">,
  args: string[],
  input?: string,
): Promise<string> {
  for (let attempt = 1; ; attempt++) {
    const { code, stdout, stderr } = await tryGit(git, args, input, meanwhile);
    // A shallow fetch that matches no branch exits with 1, and reports no error.
    if (code === 0 || (code === 1 && !/^(error|fatal| !)/m.test(stderr))) return stdout.toString();
    throwIfDenied(stderr);
    if (attempt === ATTEMPTS) {
      throw new Failure(`Could not fetch from the remote repository:\n${stderr}\nCheck the network, then try again.`);
    }
    await backOff(attempt);
  }
}

export async function fetchBranches(origin: Origin, branches: string[]): Promise<void> {
  // A depth on a branch that we hold would cut it off from the commits that we know.
  const fresh = branches.filter((branch) => origin.shallow && !origin.refs.origin.has(branch));
  const held = branches.filter((branch) => !fresh.includes(branch));
  if (held.length > 0) await fetchTips(origin, held, []);
  if (fresh.length > 0) await fetchTips(origin, fresh, ["--depth=1"]);
  await reloadRefs(origin.git, origin.refs);
}

/** For a repository that holds only tips so far, and so has no history to cut off. */
export async function fetchWithHistory(origin: Origin, branches: string[]): Promise<void> {
  // A pattern passes over a branch that has not moved, which would leave that one with no history.
  const { defaultBranch, refs } = origin;
  const unmoved =
    branches.includes(defaultBranch) && refs.origin.has(defaultBranch) ? [`refs/heads/${defaultBranch}`] : [];
  await fetchTips(origin, branches, [`--depth=${USUAL_DEPTH}`], unmoved);
  await reloadRefs(origin.git, origin.refs);
}

function fetchTips(origin: Origin, branches: string[], options: string[], sources: string[] = []): Promise<string> {
  // A pattern may match nothing, where a name may not. With the star before the last character, little else matches.
  const patterns = [...new Set(branches)].map((branch) => checked(branch).replace(/.$/u, "*$&"));
  const refspecs = patterns.map((pattern) => `+refs/heads/${pattern}:${TRACKING}${pattern}`);
  return askOrigin(origin, [...FETCH, "--prune", "--no-prune-tags", ...options, "origin", ...refspecs, ...sources]);
}

/** Adds history behind these branches, without moving them. */
export async function deepen(origin: Origin, branches: string[], commits: number | "all"): Promise<void> {
  const sources = branches.filter((branch) => origin.refs.origin.has(branch)).map((branch) => `refs/heads/${branch}`);
  const amount = commits === "all" ? "--unshallow" : `--deepen=${commits}`;
  if (sources.length > 0) await askOrigin(origin, [...FETCH, amount, "origin", ...sources]);
}

export async function fetchBlobs(origin: Origin, ids: string[]): Promise<void> {
  const git = configured(origin.git, [["fetch.negotiationAlgorithm", "noop"]]);
  await askOrigin({ ...origin, git }, [...FETCH, "--filter=blob:none", "--stdin", "origin"], `${ids.join("\n")}\n`);
}

function checked(branch: string): string {
  if (/^$|[\p{Cc} ~^:?*[\\]|\.\.|@\{|(^|\/)[./]|(\.lock|[./])$/u.test(branch)) {
    throw new Failure(`${JSON.stringify(branch)} cannot name a git branch. Use letters, digits, "-" and "/".`);
  }
  return branch;
}
