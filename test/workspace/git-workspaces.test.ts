import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { openCheckout } from "../../src/store/git/open-checkout.ts";
import { gitWorkspaces } from "../../src/workspace/git-workspaces.ts";
import { addHook, newOrigin, openers } from "../store/git-worlds.ts";
import { git, newRepository, scratch, writeFiles } from "../support/scratch.ts";

const FILES = { "a.txt": "a\n", "b.txt": "b\n", "lib/c.txt": "c\n", ".gitignore": "build/\n*.log\n" };
const branch = "forgeline/quiz";
const isState = (path) => path.startsWith("projects/");
const text = (worktree, path) => readFileSync(join(worktree.dir, path), "utf8");

function using(repository) {
  const workspaces = gitWorkspaces(repository);
  return {
    repository,
    workspaces,
    offer: (message = "Ready") => workspaces.offer({ branch, message, isState }),
    land: async (update) => expect(await repository.publish([update])).toEqual({ kind: "landed" }),
    async open(onConflict = "keep") {
      const worktree = await workspaces.open({ branch, onConflict, isState });
      onTestFinished(worktree.close);
      return worktree;
    },
  };
}

describe.each(["a remote", "a clone"])("in %s", (kind) => {
  async function world(prepare = (_origin) => {}) {
    const origin = newOrigin(FILES);
    prepare(origin);
    const show = (...args) => git(origin.bare, ...args);
    const parents = () => show("log", "-1", "--format=%P", branch).split(" ");
    return { origin, show, parents, ...using(await openers[kind](origin)) };
  }

  test("a job's changes start a branch, less ignored files, though the default branch has moved on", async () => {
    const { origin, open, land, show } = await world();
    const worktree = await open();
    expect(await worktree.save("Nothing")).toBeUndefined();
    writeFiles(worktree.dir, { "a.txt": "A\n", "bin/計画 x": "run", ":odd": "", "build/out": "", "lib/x.log": "" });
    chmodSync(join(worktree.dir, "bin/計画 x"), 0o755);
    rmSync(join(worktree.dir, "b.txt"));
    expect(await worktree.files()).toEqual([".gitignore", ":odd", "a.txt", "bin/計画 x", "lib/c.txt"]);
    expect(await worktree.changes("job")).toEqual([
      { path: ":odd", change: "added" },
      { path: "a.txt", change: "modified" },
      { path: "b.txt", change: "deleted" },
      { path: "bin/計画 x", change: "added" },
    ]);
    expect(await worktree.diff("job", ["a.txt"])).toMatch(/^diff --git a\/a.txt.*\n-a\n\+A\n$/s);
    origin.push({ "projects/p.md": "1" });
    await land(await worktree.save("Build it"));
    expect(show("log", "-1", "--format=%an|%B", branch)).toBe("Forgeline|Build it\n\n[skip ci]");
    expect(show("ls-tree", "-r", branch, "bin")).toMatch(/^100755/);
    show("fsck", "--strict");
  });

  test("the default branch is taken in for source, and is no change of the job's", async () => {
    const { origin, open, land, show } = await world((origin) => {
      origin.push({ "a.txt": "work\n" }, branch);
      origin.push({ "projects/p.md": "1" });
    });
    expect(existsSync(join((await open()).dir, "projects"))).toBe(false);
    origin.push({ "b.txt": "main\n" });
    const worktree = await open();
    expect(text(worktree, "b.txt")).toBe("main\n");
    expect(await worktree.save("Nothing")).toBeUndefined();
    writeFiles(worktree.dir, { "new.txt": "new\n" });
    expect((await worktree.changes("job")).map(({ path }) => path)).toEqual(["new.txt"]);
    expect((await worktree.changes("branch")).map(({ path }) => path)).toEqual(["a.txt", "new.txt"]);
    expect(await worktree.diff("branch")).toContain("-a\n+work\n");
    await land(await worktree.save("More"));
    expect(show("merge-base", "main", branch)).toBe(show("rev-parse", "main"));
  });

  test("a conflict is skipped, or kept for the job to resolve in a merge commit", async () => {
    const { open, offer, land, show, parents } = await world((origin) => {
      origin.push({ "a.txt": "work\n" }, branch);
      origin.push({ "a.txt": "main\n" });
    });
    const tips = show("rev-parse", branch, "main").split("\n");
    expect(await offer()).toEqual({ kind: "conflict", files: ["a.txt"] });
    const skipped = await open("skip");
    expect([skipped.conflicts, text(skipped, "a.txt")]).toEqual([[], "work\n"]);
    const kept = await open();
    expect(kept.conflicts).toEqual(["a.txt"]);
    expect(text(kept, "a.txt")).toContain("<<<<<<<");
    expect(await kept.save("Untouched")).toBeUndefined();
    writeFiles(kept.dir, { "a.txt": "both\n" });
    await land(await kept.save("Resolve"));
    expect(parents()).toEqual(tips);
  });

  test("catching up keeps a reviewer's commit, or names the conflict", async () => {
    const { origin, open, workspaces, land, show } = await world((origin) => origin.push({ "x.txt": "x" }, branch));
    const worktree = await open();
    writeFiles(worktree.dir, { "a.txt": "job\n" });
    const update = await worktree.save("Work");
    origin.push({ "b.txt": "reviewer\n" }, branch);
    origin.push({ "lib/c.txt": "main\n" });
    await land((await workspaces.catchUp(update, { withDefault: true })).update);
    expect(show("show", `${branch}:a.txt`, `${branch}:b.txt`, `${branch}:lib/c.txt`)).toBe("job\nreviewer\nmain");
    expect(show("log", "-1", "--format=%B", branch)).toContain("[skip ci]");
    writeFiles(worktree.dir, { "b.txt": "job\n" });
    const clash = await workspaces.catchUp(await worktree.save("Clash"), { withDefault: false });
    expect(clash).toEqual({ kind: "conflict", files: ["b.txt"] });
  });

  test("an offer puts a head that runs CI on the branch, once, and the branch then merges", async () => {
    const { origin, open, offer, workspaces, land, show, parents } = await world();
    expect(await offer()).toEqual({ kind: "unchanged" });
    const worktree = await open();
    writeFiles(worktree.dir, { "a.txt": "job\n" });
    await land(await worktree.save("Work"));
    origin.push({ "projects/p.md": "1" });
    const first = await offer("Ready [sk[CI SKIP]ip ci] [no ci]\n\nskip-checks: true");
    await land(first.update);
    expect([show("log", "-1", "--format=%B", branch), parents().length]).toEqual(["Ready", 1]);
    expect(await offer()).toEqual({ kind: "ready", head: first.head, files: [{ path: "a.txt", change: "modified" }] });
    origin.push({ "b.txt": "main\n" });
    await land((await offer()).update);
    expect(parents()).toHaveLength(2);
    await land((await workspaces.merge({ branch, into: "main", message: "Ship" })).update);
    expect(show("show", "main:a.txt")).toBe("job");
    expect(await offer()).toEqual({ kind: "unchanged" });
  });

  test("an offer takes our marks out of the history, and keeps each commit of a person's", async () => {
    const { origin, open, land, show } = await world((origin) => origin.push({ "first.txt": "1" }, branch));
    const first = show("rev-parse", branch);
    for (const round of [1, 2]) {
      const worktree = await open();
      writeFiles(worktree.dir, { "a.txt": `job ${round}\n` });
      await land(await worktree.save(`Voilà ${round}, voilà`));
      origin.push({ "b.txt": `reviewer ${round}\n` }, branch);
    }
    const history = () => show("log", "--format=%T %an %ad %cn %B", branch).replace(/\n+/g, "\n");
    const before = history();
    // A runner that has seen none of the earlier files makes the offer.
    const fresh = using(await openers[kind](origin));
    await fresh.land((await fresh.offer()).update);
    expect(before.split("[skip ci]\n")).toHaveLength(3);
    expect(history()).toBe(before.replaceAll("[skip ci]\n", ""));
    expect(show("rev-parse", `${branch}~4`)).toBe(first);
    expect(await fresh.offer()).not.toHaveProperty("update");
    show("fsck", "--strict");
  });

  test("a squash-merged branch is unchanged, also after later edits to its lines", async () => {
    const { origin, offer } = await world((origin) => {
      origin.push({ "a.txt": "work\n", "projects/p.md": "1" }, branch);
      origin.push({ "a.txt": "work\n" });
    });
    expect(await offer()).toEqual({ kind: "unchanged" });
    origin.push({ "a.txt": "later\n" });
    expect(await offer()).toEqual({ kind: "unchanged" });
  });
});

test.each(["a remote", "a shallow clone"])("%s is deepened to a distant merge base", async (kind) => {
  const origin = newOrigin(FILES);
  origin.push({ "a.txt": "work\n" }, branch);
  const tip = origin.push({ "b.txt": "main\n" });
  const commit = "commit refs/heads/main\ncommitter a <a@example.com> 2000000000 +0000\ndata 0\n";
  execFileSync("git", ["fast-import", "--quiet"], {
    cwd: origin.bare,
    input: `${commit}from ${tip}\n${commit.repeat(60)}`,
  });
  const { open, land } = using(await openers[kind](origin));
  const worktree = await open();
  expect([text(worktree, "a.txt"), text(worktree, "b.txt")]).toEqual(["work\n", "main\n"]);
  writeFiles(worktree.dir, { "new.txt": "" });
  await land(await worktree.save("Work"));
  git(origin.bare, "fsck", "--strict");
});

describe("in a user's checkout", () => {
  async function world() {
    const dir = newRepository(FILES);
    const tools = using(await openCheckout(dir));
    return { dir, worktree: await tools.open(), ...tools };
  }

  test("a job leaves the index, files and branches alone", async () => {
    const { dir, open } = await world();
    writeFiles(dir, { "a.txt": "staged\n", "mine.txt": "" });
    git(dir, "add", "a.txt");
    const state = () => [git(dir, "status", "--short"), git(dir, "show-ref"), git(dir, "worktree", "list")];
    const before = state();
    const worktree = await open();
    expect(text(worktree, "a.txt")).toBe("a\n");
    writeFiles(worktree.dir, { "b.txt": "job\n" });
    await worktree.save("Work");
    await worktree.close();
    expect(existsSync(worktree.dir)).toBe(false);
    expect(state()).toEqual(before);
  });

  test("a patch carries binary files and other encodings", async () => {
    const { dir, worktree, workspaces } = await world();
    const files = {
      "logo.png": Buffer.from([0, 255, 1]),
      "a.txt": Buffer.from("café\n", "latin1"),
      one: Buffer.from([233]),
    };
    writeFiles(worktree.dir, files);
    execFileSync("git", ["apply"], { cwd: dir, input: await workspaces.patch(await worktree.save("Work")) });
    for (const [path, content] of Object.entries(files)) expect(readFileSync(join(dir, path))).toEqual(content);
  });

  test("restoring undoes edits, deletions and additions at those paths only", async () => {
    const { worktree } = await world();
    rmSync(join(worktree.dir, "b.txt"));
    writeFiles(worktree.dir, { "a.txt": "job\n", "b.txt/inner": "", "lib/c.txt": "job\n", "lib/new.txt": "" });
    await worktree.restore(["lib", "b.txt", "never"]);
    expect(await worktree.changes("job")).toEqual([{ path: "a.txt", change: "modified" }]);
  });

  test("links are saved as links, and never followed", async () => {
    const { worktree } = await world();
    const outside = scratch();
    writeFiles(outside, { "c.txt": "outside", "other.txt": "outside" });
    rmSync(join(worktree.dir, "lib"), { recursive: true });
    for (const name of ["lib", "link"]) symlinkSync(outside, join(worktree.dir, name));
    expect((await worktree.changes("job")).map(({ path }) => path)).toEqual(["lib", "lib/c.txt", "link"]);
    await worktree.restore(["lib/c.txt", "link/other.txt"]);
    expect(text(worktree, "lib/c.txt")).toBe("c\n");
    mkdirSync(join(worktree.dir, "cache/inner"), { recursive: true });
    chmodSync(join(worktree.dir, "cache"), 0o500);
    await worktree.close();
    expect(existsSync(worktree.dir)).toBe(false);
    expect(readdirSync(outside).map((name) => readFileSync(join(outside, name), "utf8"))).toEqual([
      "outside",
      "outside",
    ]);
  });

  test("nested repositories are plain folders, and no hook, filter or driver runs", async () => {
    const { dir, worktree } = await world();
    const marker = join(scratch(), "ran");
    for (const repository of [worktree.dir, join(worktree.dir, "app"), dir]) {
      if (repository !== dir) git(worktree.dir, "init", "-q", repository);
      addHook(join(repository, ".git"), "post-index-change", `touch ${marker}`);
      for (const key of ["core.fsmonitor", "filter.x.clean", "filter.x.smudge", "diff.x.textconv", "diff.x.command"]) {
        git(repository, "config", key, `touch ${marker}`);
      }
    }
    const files = { ".gitattributes": "* filter=x diff=x\n", "a.txt": "job\n", "app/main.js": "1\n" };
    writeFiles(worktree.dir, { ...files, "lib/.git": `gitdir: ${dir}/.git\n` });
    execFileSync("mkfifo", [join(worktree.dir, "app/.gitignore")]);
    expect((await worktree.changes("job")).map(({ path }) => path)).toEqual(Object.keys(files));
    expect(await worktree.diff("job")).toContain("+job");
    await worktree.restore(["a.txt"]);
    await worktree.save("Work");
    expect(existsSync(marker)).toBe(false);
  });
});
