import { userInfo } from "node:os";
import { join } from "node:path";
import { Failure } from "../../core/failure.ts";
import type { RefUpdate } from "../../core/git-terms.ts";
import { type Repository, WORKING_TREE } from "../repository.ts";
import { type GitRepository, objectStore } from "./git-repository.ts";
import { isAncestor } from "./is-ancestor.ts";
import { listWorkingTree } from "./list-working-tree.ts";
import { type LocalBranches, moveLocalBranches } from "./move-local-branches.ts";
import { fetchBranches, type Origin, withTimeouts } from "./origin.ts";
import { pushBranches } from "./push-branches.ts";
import { loadRefs, type Refs, reloadRefs } from "./refs.ts";
import { fields, type Git, gitIn, gitText, tryGit } from "./run-git.ts";
import { turnsAcrossProcesses } from "./take-turns.ts";

export interface Checkout extends GitRepository {
  readonly root: string;
  /** As configured, whether or not the branches are shared. */
  readonly originUrl?: string;
  /** Whether the branches are origin's, rather than the local ones. */
  readonly shared: boolean;
  readonly currentBranch?: string;
  /** Whether the local branch lacks commits of origin's, as last fetched. */
  isBehind(branch: string): Promise<boolean>;
  /** Origin's branch as last fetched. */
  remoteTip(branch: string): Promise<string | undefined>;
  userName(): Promise<string>;
}

type Branches = Pick<Repository, "fetch" | "publish">;

/** The repository around `cwd`. With `local`, its own branches stand in for origin's. */
export async function openCheckout(cwd: string, options: { local?: boolean } = {}): Promise<Checkout> {
  const here = gitIn(cwd);
  const loading = loadRefs(here);
  // Outside a repository both fail, and `locate` has the better message.
  loading.catch(() => {});
  const [{ root, gitDir, ownGitDir, shallow }, settings] = await Promise.all([locate(here), readSettings(here)]);
  const refs = await loading;
  const git = { ...here, cwd: root };
  const currentBranch = refs.current ?? ((await gitText(git, ["branch", "--show-current"])) || undefined);
  const originUrl = settings.get("remote.origin.url");
  const shared = originUrl !== undefined && !options.local;
  const defaultBranch = findDefaultBranch(refs, shared, settings.get("init.defaultbranch")) ?? currentBranch ?? "main";

  const local = { git, gitDir, ownGitDir, refs };
  const origin = shared ? { git: withTimeouts(git), refs, defaultBranch, shallow } : undefined;
  const branches = origin ? sharedBranches(origin, local) : localBranches(local);
  const refTurns = turnsAcrossProcesses(join(gitDir, "forgeline", "refs"));
  const unsaved = new Map<string, Buffer>();
  const store = objectStore({ git, gitDir, origin, refTurns, unsaved });

  return {
    ...store,
    root,
    originUrl,
    shared,
    currentBranch,
    defaultBranch,
    fetch: (names) => (shared ? refTurns(() => branches.fetch(names)) : branches.fetch(names)),
    publish: (updates) => refTurns(() => branches.publish(updates)),
    exclusively: turnsAcrossProcesses(join(gitDir, "forgeline", "writer")),
    tip: async (branch) => (shared ? refs.origin : refs.local).get(branch),
    remoteTip: async (branch) => refs.origin.get(branch),
    list: (commit, paths, skip) =>
      commit === WORKING_TREE ? listWorkingTree(git, { paths, skip }, unsaved) : store.list(commit, paths, skip),
    async isBehind(branch) {
      const [ours, theirs] = [refs.local.get(branch), refs.origin.get(branch)];
      return theirs !== undefined && !(ours && (await isAncestor(git, theirs, ours)));
    },
    userName: async () => settings.get("github.user") || settings.get("user.name") || userInfo().username,
  };
}

function localBranches(local: LocalBranches): Branches {
  async function reload() {
    await reloadRefs(local.git, local.refs);
    if (local.refs.local.size > 0) return;
    throw new Failure("This repository has no commit on any branch yet. Commit your files, then try again.", {
      suggested: ['git add -A && git commit -m "Start"'],
    });
  }
  return {
    fetch: reload,
    async publish(updates) {
      if (local.refs.local.size === 0) await reload();
      return moveLocalBranches(local, updates);
    },
  };
}

function sharedBranches(origin: Origin, local: LocalBranches): Branches {
  async function fastForward({ branch, to }: RefUpdate) {
    const from = local.refs.local.get(branch);
    if (from && to && (await isAncestor(local.git, from, to))) await moveLocalBranches(local, [{ branch, from, to }]);
  }
  return {
    fetch: (branches) => fetchBranches(origin, branches),
    async publish(updates) {
      const name = origin.defaultBranch;
      // A default branch of our making would share no history with the user's.
      if (updates.some(({ branch, from }) => branch === name && !from) && !origin.refs.origin.has(name)) {
        throw new Failure(
          `origin has no branch ${name} yet. Commit and push it first, or try things out with --local.`,
          {
            suggested: [`git push -u origin ${name}`],
          },
        );
      }
      const publication = await pushBranches(origin, updates);
      // The push has landed, whatever becomes of the checkout.
      if (publication.kind === "landed") for (const update of updates) await fastForward(update).catch(() => {});
      return publication;
    },
  };
}

function findDefaultBranch(refs: Refs, shared: boolean, configured?: string): string | undefined {
  const tips = shared ? refs.origin : refs.local;
  const candidates = [refs.originDefault, "main", "master", shared ? undefined : configured, refs.current];
  return candidates.find((name) => name && tips.has(name)) ?? (tips.size === 1 ? [...tips.keys()][0] : undefined);
}

async function locate(git: Git) {
  const questions = [
    "--show-toplevel",
    "--git-common-dir",
    "--git-dir",
    "--is-shallow-repository",
    "--show-object-format",
  ];
  const { code, stdout, stderr } = await tryGit(git, ["rev-parse", "--path-format=absolute", ...questions]);
  if (/not a git repository/.test(stderr)) {
    throw new Failure(`${git.cwd} is not in a git repository. Go to your repository, or make one with \`git init\`.`, {
      suggested: ["git init"],
    });
  }
  if (code !== 0) throw new Failure(`Git cannot use ${git.cwd} as a checkout:\n${stderr}`);
  const [root = "", gitDir = "", ownGitDir = "", shallow, format] = stdout.toString().split("\n");
  if (format !== "sha1") {
    throw new Failure(`${root} uses ${format} object ids. Forgeline needs a repository with git's default, sha1.`);
  }
  return { root, gitDir, ownGitDir, shallow: shallow === "true" };
}

async function readSettings(git: Git): Promise<Map<string, string>> {
  const keys = String.raw`^(remote\.origin\.url|init\.defaultbranch|github\.user|user\.name)$`;
  const { stdout } = await tryGit(git, ["config", "-z", "--get-regexp", keys]);
  return new Map(fields(stdout).map((entry) => entry.split("\n", 2) as [string, string]));
}
