import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Failure } from "../../core/failure.ts";
import { BOTS_FOLDER } from "../../core/layout.ts";
import { describeProblem } from "../../core/problem.ts";
import { TURN_MS } from "../../engine/conversation/take-turn.ts";
import { makeGitDirectory } from "../../store/git/make-git-directory.ts";
import { type Git, gitIn, gitText, tryGit } from "../../store/git/run-git.ts";
import { commitTree } from "../../store/git/write-commit.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { viewFiles } from "../../workspace/view-files.ts";
import { makeIgnoredFolder, PRIVATE_FOLDER } from "../private-folder.ts";
import type { ForgeOptions } from "../types.ts";
import { adaptTools } from "./adapt-tools.ts";
import { readFolder } from "./read-folder.ts";

export const LEADER_FILE = "agents/leader.md";

/** Presents a folder that is laid out for Squadforge as definitions, over a repository that never leaves it. */
export async function openFolder(rootDir: string, { maxRuntimeMs = TURN_MS }: ForgeOptions) {
  const { bots, skills, problems, allowed } = readFolder(rootDir);
  if (!bots.has("leader")) {
    const lines = [`${LEADER_FILE} cannot be read.`, ...problems.map(describeProblem)];
    throw new Failure(lines.join("\n"), { findings: problems });
  }
  // Git shows a nested repository whatever that ignores, so it lies one folder further down.
  const home = join(rootDir, PRIVATE_FOLDER, "state");
  const stateDir = join(home, "repository");
  makeIgnoredFolder(home);
  await makeRepository(stateDir);
  const git = await gitOver(rootDir, stateDir);
  const view = () => viewFiles(git);

  async function readDefinition(path: string): Promise<Buffer | undefined> {
    const file = join(rootDir, path.slice(BOTS_FOLDER.length));
    return path.startsWith(`${BOTS_FOLDER}/prompts/`) && existsSync(file) ? readFile(file) : undefined;
  }

  return {
    stateDir,
    view,
    adaptTools: adaptTools({ rootDir, allowed, view }),
    overlay(snapshot: Snapshot): Snapshot {
      const { settings, workflows } = snapshot.definitions;
      const limits = { ...settings.limits, timeoutMs: maxRuntimeMs };
      return {
        ...snapshot,
        definitions: { settings: { ...settings, limits, leader: "leader" }, workflows, bots, skills },
        problems: [...problems, ...snapshot.problems],
        readDefinition,
      };
    },
  };
}

async function makeRepository(dir: string): Promise<void> {
  makeGitDirectory(join(dir, ".git"), { bare: false });
  const git = gitIn(dir);
  if ((await tryGit(git, ["rev-parse", "--verify", "refs/heads/main"])).code === 0) return;
  // With no branch checked out, a commit has no files to update.
  await gitText(git, ["symbolic-ref", "HEAD", "refs/heads/none"]);
  const commit = await commitTree(git, { tree: await gitText(git, ["mktree"]), parents: [], message: "Start" });
  // It fails only if another process was first.
  await tryGit(git, ["update-ref", "refs/heads/main", commit, ""]);
}

/** The user's repository knows what they ignore. Where it has no say, the folder's own `.gitignore` files still count. */
async function gitOver(rootDir: string, stateDir: string): Promise<Git> {
  const git = gitIn(rootDir);
  const isTrackable = (await tryGit(git, ["check-ignore", "-q", LEADER_FILE])).code === 1;
  return isTrackable ? git : { ...git, env: { ...git.env, GIT_DIR: join(stateDir, ".git"), GIT_WORK_TREE: rootDir } };
}
