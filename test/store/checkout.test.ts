import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { openCheckout } from "../../src/store/git/open-checkout.ts";
import { WORKING_TREE } from "../../src/store/repository.ts";
import { commitFiles, git, newRepository, scratch, writeFiles } from "../support/scratch.ts";
import { addHook, cloneOf, draft, newOrigin, textsAt } from "./git-worlds.ts";

const FILES = { "a.md": "a", "b.md": "b", "sub/c.md": "c", ".gitignore": "*.log\n" };
const text = (dir, path) => readFileSync(join(dir, path), "utf8");
const stateOf = (dir) =>
  ["status --short", "diff", "diff --cached", "show-ref"].map((line) => git(dir, ...line.split(" ")));

async function write(dir, files, options?) {
  const checkout = await openCheckout(dir, options);
  await checkout.fetch(["main"]);
  return checkout.publish([await draft(checkout, files)]);
}

describe("opening", () => {
  test("outside a repository says what to do", async () => {
    await expect(openCheckout(scratch())).rejects.toThrow(/not in a git repository.*git init/);
  });

  test("with no commit lists the working tree, and asks for a commit before writing", async () => {
    const dir = scratch();
    git(dir, "init", "-q", "-b", "trunk");
    writeFiles(dir, { "a.md": "a" });
    const checkout = await openCheckout(dir);
    expect(checkout).toMatchObject({ defaultBranch: "trunk", currentBranch: "trunk", shared: false });
    expect(await textsAt(checkout, WORKING_TREE)).toEqual({ "a.md": "a" });
    await expect(checkout.fetch(["trunk"])).rejects.toThrow(/no commit/);
  });

  test("from a subfolder finds the root, the default branch and the user", async () => {
    const dir = newRepository(FILES);
    git(dir, "branch", "-m", "master");
    git(dir, "switch", "-qc", "feature");
    git(dir, "config", "user.name", "Alice");
    git(dir, "config", "github.user", "alice");
    const checkout = await openCheckout(join(dir, "sub"));
    expect(checkout).toMatchObject({ root: dir, defaultBranch: "master", currentBranch: "feature" });
    expect(await checkout.userName()).toBe("alice");
  });

  test("the working tree is listed as it is, with no object written", async () => {
    const dir = newRepository(FILES);
    symlinkSync("a.md", join(dir, "tracked-link"));
    commitFiles(dir, { same: "same" });
    writeFiles(dir, { "a.md": "edited", "new\t計画.md": "new", "x.log": "", "sub/new.md": "" });
    rmSync(join(dir, "b.md"));
    symlinkSync("a.md", join(dir, "link"));
    const objects = git(dir, "count-objects");
    expect(await textsAt(await openCheckout(dir), WORKING_TREE, ["."], ["sub", ".gitignore"])).toEqual({
      "a.md": "edited",
      "new\t計画.md": "new",
      same: "same",
    });
    expect(git(dir, "count-objects")).toBe(objects);
  });
});

describe("with no remote", () => {
  test("the files follow a commit, and the user's other work stays", async () => {
    const dir = newRepository(FILES);
    chmodSync(join(dir, "sub/c.md"), 0o755);
    commitFiles(dir, {});
    git(dir, "config", "commit.gpgSign", "true");
    writeFiles(dir, { "a.md": "staged", "b.md": "unstaged", mine: "" });
    git(dir, "add", "a.md");
    const before = stateOf(dir).slice(0, 3);
    utimesSync(join(dir, "sub/c.md"), 1, 1);
    expect(await write(dir, { "sub/c.md": "new", "d.md": "d" })).toEqual({ kind: "landed" });
    expect([text(dir, "sub/c.md"), text(dir, "d.md")]).toEqual(["new", "d"]);
    expect(stateOf(dir).slice(0, 3)).toEqual(before);
    expect(git(dir, "ls-tree", "main", "sub/c.md")).toMatch(/^100755/);
    expect(git(dir, "log", "-1", "--format=%an <%ae> %G?")).toBe("Forgeline <forgeline@users.noreply.github.com> N");
    expect(git(dir, "for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
  });

  test.each([
    ["an edit", "a.md", "a.md"],
    ["an untracked file", "new.md", "new.md"],
    ["an ignored file", "x.log", "x.log"],
    ["a file where a folder goes", "folder", "folder/new.md"],
    ["an ignored file where a folder goes", "x.log", "x.log/new.md"],
    ["a folder where a file goes", "folder/x.log", "folder"],
  ])("%s in the way is named, and nothing changes", async (_name, mine, theirs) => {
    const dir = newRepository(FILES);
    writeFiles(dir, { [mine]: "mine" });
    const before = stateOf(dir);
    const result = await write(dir, { [theirs]: "theirs", "b.md": "theirs" });
    expect(result).toEqual({
      kind: "refused",
      cause: "checkout",
      branches: ["main"],
      reason: expect.stringContaining(mine),
    });
    expect([stateOf(dir), text(dir, mine)]).toEqual([before, "mine"]);
  });

  test("a file that the user has deleted is not put back", async () => {
    const dir = newRepository(FILES);
    rmSync(join(dir, "a.md"));
    expect(await write(dir, { "a.md": "theirs" })).toMatchObject({ cause: "checkout" });
    expect(git(dir, "status", "--porcelain")).toContain("D a.md");
  });

  test("a file that was listed as executable stays so", async () => {
    const dir = newRepository(FILES);
    chmodSync(join(dir, "sub/c.md"), 0o755);
    commitFiles(dir, {});
    const checkout = await openCheckout(dir);
    let parent = await checkout.tip("main");
    for (const text of ["once", "twice"]) {
      await checkout.list(parent, ["sub"]);
      parent = await checkout.commit({ parent, message: "Edit", files: new Map([["sub/c.md", { text }]]) });
    }
    expect(git(dir, "ls-tree", parent, "sub/c.md")).toMatch(/^100755/);
  });

  test.each(["merge", "rebase"])("a %s in progress refuses", async (operation) => {
    const dir = newRepository(FILES);
    git(dir, "switch", "-qc", "other");
    commitFiles(dir, { "a.md": "other" });
    git(dir, "switch", "-q", "main");
    commitFiles(dir, { "a.md": "main" });
    expect(() => git(dir, operation, "other")).toThrow();
    expect(await write(dir, { "d.md": "d" })).toMatchObject({
      cause: "checkout",
      reason: expect.stringContaining(operation),
    });
  });

  test("the files follow in whichever worktree has the branch", async () => {
    const dir = newRepository(FILES);
    const feature = join(scratch(), "feature");
    git(dir, "worktree", "add", "-q", feature);
    await write(feature, { "a.md": "new" });
    expect([text(dir, "a.md"), text(feature, "a.md"), git(dir, "status", "--short")]).toEqual(["new", "a", ""]);
  });

  test("a path into .git is refused", async () => {
    await expect(write(newRepository(), { ".git/config": "" })).rejects.toThrow(/cannot hold the path/);
  });
});

describe("in a clone", () => {
  test("a write pushes, runs no hook and fast-forwards the checkout", async () => {
    const origin = newOrigin(FILES);
    const dir = cloneOf(origin);
    for (const hook of ["pre-push", "reference-transaction", "post-index-change"]) {
      addHook(join(dir, ".git"), hook, `touch ${dir}/ran`);
    }
    origin.push({ "b.md": "theirs" });
    expect(await write(dir, { "a.md": "new" })).toEqual({ kind: "landed" });
    expect([text(dir, "a.md"), text(dir, "b.md"), existsSync(join(dir, "ran"))]).toEqual(["new", "theirs", false]);
    expect(git(dir, "rev-parse", "main", "origin/main")).toBe(git(origin.bare, "rev-parse", "main", "main"));
    expect(git(dir, "rev-parse", "--is-shallow-repository")).toBe("false");
  });

  test.each([
    ["unpushed", commitFiles],
    ["uncommitted", writeFiles],
  ])("%s work is neither pushed nor disturbed", async (_name, edit) => {
    const origin = newOrigin(FILES);
    const dir = cloneOf(origin);
    edit(dir, { "a.md": "mine", "b.md": "mine" });
    expect(await (await openCheckout(dir)).isBehind("main")).toBe(false);
    expect(await write(dir, { "a.md": "new" })).toEqual({ kind: "landed" });
    expect([text(dir, "a.md"), git(origin.bare, "show", "main:b.md")]).toEqual(["mine", "b"]);
    expect(await (await openCheckout(dir)).isBehind("main")).toBe(true);
  });

  test("that is shallow, detached and behind, a write lands on the tip", async () => {
    const origin = newOrigin(FILES);
    origin.push({});
    const dir = cloneOf(origin, "--depth=1");
    git(dir, "switch", "-q", "--detach");
    const tip = origin.push({ "b.md": "theirs" });
    await write(dir, { "a.md": "new" });
    expect([git(origin.bare, "rev-parse", "main~"), text(dir, "a.md")]).toEqual([tip, "a"]);
  });

  test("a local write leaves origin alone", async () => {
    const origin = newOrigin(FILES);
    const dir = cloneOf(origin);
    await write(dir, { "a.md": "new" }, { local: true });
    const checkout = await openCheckout(dir, { local: true });
    expect(checkout).toMatchObject({ shared: false, originUrl: origin.url });
    expect(await checkout.remoteTip("main")).toBe(git(origin.bare, "rev-parse", "main"));
    expect([text(dir, "a.md"), git(origin.bare, "show", "main:a.md")]).toEqual(["new", "a"]);
  });

  test("of an empty origin, the user is asked to push first", async () => {
    const [dir, bare] = [newRepository(), scratch()];
    git(bare, "init", "-q", "--bare");
    git(dir, "remote", "add", "origin", bare);
    await expect(write(dir, { a: "1" })).rejects.toThrow(/origin has no branch main yet/);
  });
});

describe("processes that share a checkout", () => {
  function program(body) {
    const file = join(scratch(), "writer.mjs");
    const contents = `import { openCheckout } from "${new URL("../../src/store/git/open-checkout.ts", import.meta.url)}";
      openCheckout(process.cwd()).then((checkout) => checkout.exclusively(async () => { ${body} }));`;
    writeFileSync(file, contents);
    return file;
  }

  test("sixteen writers all land at their first try", async () => {
    const dir = newRepository({ "todos/seed": "" });
    const writer = program(`await checkout.fetch(["main"]);
      const from = await checkout.tip("main");
      const files = new Map([["todos/" + process.pid, { text: "" }]]);
      const to = await checkout.commit({ parent: from, message: "Add", files });
      console.log((await checkout.publish([{ branch: "main", from, to }])).kind);`);
    const run = () => promisify(execFile)(process.execPath, [writer], { cwd: dir });
    const results = await Promise.all(Array.from({ length: 16 }, run));
    expect(results.map(({ stdout }) => stdout)).toEqual(Array(16).fill("landed\n"));
    expect([git(dir, "ls-files").split("\n").length, git(dir, "status", "--short")]).toEqual([17, ""]);
  });

  test("a holder that crashes frees the lock", async () => {
    const dir = newRepository();
    const holder = program(`console.log("held"); await new Promise((resolve) => setTimeout(resolve, 60000));`);
    const child = spawn(process.execPath, [holder], { cwd: dir });
    await once(child.stdout, "data");
    child.kill("SIGKILL");
    expect(await (await openCheckout(dir)).exclusively(async () => "mine")).toBe("mine");
  });
});
