import { mkdir, mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { removeFolder } from "../sandbox/remove-folder.ts";
import type { GitRepository } from "../store/git/git-repository.ts";
import { makeGitDirectory } from "../store/git/make-git-directory.ts";
import { pathScope } from "../store/git/path-scope.ts";
import { treeEntries } from "../store/git/read-objects.ts";
import { configured, fields, type Git, gitIn, gitText, runGit } from "../store/git/run-git.ts";
import { turnsInProcess } from "../store/git/take-turns.ts";
import { BYTES, bare, findFiles, findOthers, onDisk, pathList } from "./find-files.ts";
import { asideList } from "./set-aside.ts";
import type { Worktree } from "./workspaces.ts";

/** A tree's files in a temporary folder, in which anything may be left. */
export interface JobFolder extends Pick<Worktree, "setAside" | "leftovers"> {
  dir: string;
  git: Git;
  files(): Promise<string[]>;
  /** Stores the files as they are now, and gives their tree. */
  snapshot(): Promise<string>;
  restore(paths: string[]): Promise<void>;
  close(): Promise<void>;
}

/** Outranks every `.gitattributes`: files go in and out byte for byte. */
const NO_CONVERSIONS = "* -text -eol -filter -ident -working-tree-encoding\n";

/** Ignored even with no `.gitignore`, unless the tree already tracks a folder of the name. */
const NEVER_SOURCE = ["node_modules", "__pycache__"];

export async function openJobFolder(repository: GitRepository, tree: string): Promise<JobFolder> {
  const [tracked] = await Promise.all([
    treeEntries(repository.git, tree, { encoding: BYTES }),
    repository.complete([`${tree}^{tree}`]),
  ]);
  const home = await realpath(await mkdtemp(join(tmpdir(), "forgeline-job-")));
  const dir = join(home, "work");
  const git = await isolatedGit(repository, join(home, "git"), dir);
  const unused = NEVER_SOURCE.filter((name) => !tracked.some(({ path }) => `/${path}`.includes(`/${name}/`)));
  await writeFile(join(home, "git", "info", "exclude"), unused.map((name) => `${name}/\n`).join(""));
  await runGit(git, ["read-tree", "--reset", "-u", tree]).catch(async (error) => {
    await removeFolder(home);
    throw error;
  });
  const inTurn = turnsInProcess();

  const aside = asideList(dir);
  const find = () => findFiles(git, dir, tracked, aside.folders);
  const files = async () => aside.asBefore(await find());

  async function stage(): Promise<string[]> {
    const [found, index] = await Promise.all([files(), runGit(git, ["ls-files", "-z", "--stage"])]);
    const present = new Set(found);
    const gone = fields(index, BYTES)
      .filter((line) => !line.startsWith("160000"))
      .map((line) => line.slice(line.indexOf("\t") + 1))
      .filter((path) => !present.has(path));
    if (gone.length > 0) await runGit(git, ["update-index", "--force-remove", "-z", "--stdin"], pathList(gone));
    const own = found.filter((path) => !aside.has(path));
    await runGit(git, ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], pathList(own));
    return found;
  }

  async function setAside<T>(action: () => Promise<T>, keep = (_path: string) => false): Promise<T> {
    const staged = await inTurn(stage);
    const others = await findOthers(dir, staged);
    try {
      return await action();
    } finally {
      await inTurn(async () => {
        const found = await find();
        const edits = await runGit(git, ["diff-files", "--ignore-submodules", "--name-only", "-z"]);
        aside.record({
          staged,
          others,
          found,
          edited: fields(edits, BYTES).filter((path) => !keep(path)),
        });
      });
    }
  }

  async function leftovers(): Promise<string[]> {
    const staged = await files();
    const submodules = tracked.filter(({ mode }) => mode === "160000").map(({ path }) => `${path}/`);
    const others = await findOthers(dir, [...staged, ...submodules]);
    return fields(pathList([...new Set([...others.map(bare), ...staged.filter(aside.has)])]));
  }

  async function restore(paths: string[]): Promise<void> {
    const inScope = pathScope(paths.map((path) => Buffer.from(path).toString(BYTES)));
    const originals = tracked.filter(({ path }) => inScope(path));
    const kept = new Set(originals.map(({ path }) => path));
    aside.forget(inScope);
    // These were found without crossing a link, and git replaces a link that lies on the way to a file it writes.
    for (const path of await stage()) if (inScope(path) && !kept.has(path)) await rm(onDisk(dir, path));
    await runGit(
      git,
      ["update-index", "-z", "--index-info"],
      pathList(originals.map(({ mode, id, path }) => `${mode} ${id}\t${path}`)),
    );
    await runGit(git, ["checkout-index", "--force", "-u", "-z", "--stdin"], pathList([...kept]));
  }

  return {
    dir,
    git,
    setAside,
    leftovers,
    files: async () => fields(pathList(await files())),
    snapshot: () => inTurn(() => stage().then(() => gitText(git, ["write-tree"]))),
    restore: (paths) => inTurn(() => restore(paths)),
    close: () => inTurn(() => removeFolder(home)),
  };
}

/** Shares the repository's objects and nothing else. With no configuration, there is no program for git to run. */
async function isolatedGit(repository: GitRepository, gitDir: string, dir: string): Promise<Git> {
  makeGitDirectory(gitDir, { bare: false });
  await Promise.all([mkdir(dir), writeFile(join(gitDir, "info", "attributes"), NO_CONVERSIONS)]);
  const env = {
    ...gitIn(dir).env,
    GIT_DIR: gitDir,
    GIT_WORK_TREE: dir,
    GIT_OBJECT_DIRECTORY: join(repository.gitDir, "objects"),
    GIT_CONFIG_GLOBAL: "/dev/null",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_COUNT: "0",
  };
  return configured({ cwd: dir, env }, [["core.excludesFile", "/dev/null"]]);
}
