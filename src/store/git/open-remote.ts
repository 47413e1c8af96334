import { resolve } from "node:path";
import { type GitRepository, objectStore } from "./git-repository.ts";
import { makeGitDirectory } from "./make-git-directory.ts";
import { askOrigin, fetchBranches, fetchWithHistory, type Origin, withTimeouts } from "./origin.ts";
import { pushBranches } from "./push-branches.ts";
import { loadRefs, noRefs } from "./refs.ts";
import { configured, type Git, gitIn } from "./run-git.ts";
import { turnsInProcess } from "./take-turns.ts";

interface RemoteOptions {
  dir: string;
  url: string;
  token?: string;
  defaultBranch?: string;
  /** How many milliseconds a network call may stay silent. The default is a minute. */
  silenceLimit?: number;
  /** Called once for each fetch or push, while it is under way. */
  meanwhile?(): void;
}

/** A bare, partial, shallow repository in `dir`, which holds only what has been asked for. */
export async function openRemote(options: RemoteOptions): Promise<GitRepository> {
  const gitDir = resolve(options.dir);
  const isNew = makeGitDirectory(gitDir, { bare: true });
  const plain = gitIn(gitDir);
  const git = configured({ ...plain, env: { ...plain.env, GIT_DIR: gitDir } }, [["fastimport.unpackLimit", "0"]]);
  // Only `online` knows of the remote, so no other command can fetch missing blobs one at a time.
  const online = configured(withTimeouts(withToken(git, options), options.silenceLimit), [
    ["remote.origin.url", options.url],
    ["remote.origin.promisor", "true"],
    ["remote.origin.partialclonefilter", "blob:none"],
    ["fetch.unpackLimit", "1"],
  ]);
  const [refs, defaultBranch] = await Promise.all([
    isNew ? noRefs() : loadRefs(git),
    options.defaultBranch ?? askDefaultBranch(online),
  ]);
  const origin: Origin = { git: online, refs, defaultBranch, shallow: true, meanwhile: options.meanwhile };
  const refTurns = turnsInProcess();
  let hasHistory = !isNew;

  return {
    ...objectStore({ git, gitDir, origin, refTurns }),
    defaultBranch,
    fetch(branches, { toMerge } = { toMerge: false }) {
      const fetch = toMerge && !hasHistory ? fetchWithHistory : fetchBranches;
      hasHistory ||= toMerge;
      return refTurns(() => fetch(origin, branches));
    },
    tip: async (branch) => refs.origin.get(branch),
    publish: (updates) => refTurns(() => pushBranches(origin, updates)),
    exclusively: turnsInProcess(),
  };
}

function withToken(git: Git, { url, token }: RemoteOptions): Git {
  if (!token || !/^https?:/.test(url)) return git;
  const credentials = Buffer.from(`x-access-token:${token}`).toString("base64");
  const header = `http.${new URL(url).origin}/.extraheader`;
  return configured({ ...git, env: { ...git.env, GIT_ASKPASS: "" }, secrets: [credentials, token] }, [
    ["credential.helper", ""],
    // GitHub refuses a second Authorization header, and an empty value drops any that the machine has set.
    [header, ""],
    [header, `Authorization: Basic ${credentials}`],
  ]);
}

async function askDefaultBranch(git: Git): Promise<string> {
  const answer = await askOrigin({ git }, ["ls-remote", "--symref", "origin", "HEAD"]);
  return /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(answer)?.[1] ?? "main";
}
