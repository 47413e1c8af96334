import { describe, expect, test } from "vitest";
import { blobId } from "../../src/core/blob-id.ts";
import { openCheckout } from "../../src/store/git/open-checkout.ts";
import { memoryRepository } from "../../src/store/memory-repository.ts";
import { WORKING_TREE } from "../../src/store/repository.ts";
import { memoryRemote } from "../simulation/world/remote.ts";
import { git, newRepository, writeFiles } from "../support/scratch.ts";
import { draft, newOrigin, openers, textsAt } from "./git-worlds.ts";

const FILES = { "README.md": "# Shop\n", "projects/a.md": "a", "projects/old/b.md": "b", "projects-2/c.md": "c" };

const kinds = {
  async memory() {
    const repository = memoryRepository();
    await repository.publish([await draft(repository, FILES)]);
    return repository;
  },
  async "a clone in the simulation"() {
    const remote = memoryRemote();
    await remote.push("main", "Start", Object.entries(FILES));
    return remote.clone(async (_name, effect) => effect());
  },
  "memory over a checkout": async () => memoryRepository({ base: await openCheckout(newRepository(FILES)) }),
  "a local checkout": () => openCheckout(newRepository(FILES)),
  "a clone": () => openers["a clone"](newOrigin(FILES)),
  "a remote": () => openers["a remote"](newOrigin(FILES)),
};

describe.each(Object.keys(kinds))("%s", (kind) => {
  async function open() {
    const repository = await kinds[kind]();
    await repository.fetch(["main", "absent"]);
    return repository;
  }

  test("lists and reads the files below the paths, less the skipped", async () => {
    const repository = await open();
    const tip = await repository.tip(repository.defaultBranch);
    expect(await repository.tip("absent")).toBeUndefined();
    expect(await textsAt(repository, tip, ["projects", "README.md", "nothing"], ["projects/old"])).toEqual({
      "README.md": "# Shop\n",
      "projects/a.md": "a",
    });
    expect(await repository.list(tip, ["projects/a.md"])).toEqual(new Map([["projects/a.md", blobId("a")]]));
    expect((await repository.list(tip, [])).size).toBe(0);
  });

  test("a commit writes, moves and deletes files, and shows only once it is published", async () => {
    const repository = await open();
    const update = await draft(repository, {
      "README.md": "",
      "projects/a.md": null,
      "projects/never.md": null,
      "done/a.md": { blob: blobId("a") },
    });
    expect(await repository.tip("main")).toBe(update.from);
    expect(await repository.publish([update])).toEqual({ kind: "landed" });
    expect(await repository.tip("main")).toBe(update.to);
    expect(await textsAt(repository, update.to)).toEqual({
      "README.md": "",
      "done/a.md": "a",
      "projects/old/b.md": "b",
      "projects-2/c.md": "c",
    });
  });

  test.each([
    { "projects/0.md": "new", "projects/a.md": null, "projects/old/c.md": "skipped", "README.md": "outside" },
    { "projects/a.md/inner.md": "a folder takes the file's place" },
  ])("a fresh commit lists as it does later, after its parent was listed: %j", async (changes) => {
    const repository = await open();
    const scope = [["projects", "projects-2"], ["projects/old"]];
    await repository.list(await repository.tip("main"), ...scope);
    const { to } = await draft(repository, changes);
    const fresh = await repository.list(to, ...scope);
    expect(fresh).toEqual(await repository.list(to, [...scope[0], "nothing"], scope[1]));
    expect(fresh.has(Object.keys(changes)[0])).toBe(true);
  });

  test("any path is data", async () => {
    const repository = await open();
    const names = ["a b", '"q"', "new\nline", "計画.md", "-rf", "*", "[a]", ":(top)x", "back\\slash", "tab\there"];
    const update = await draft(repository, Object.fromEntries(names.map((name) => [name, name])));
    expect(await repository.publish([update])).toEqual({ kind: "landed" });
    expect(await textsAt(repository, update.to, names)).toEqual(Object.fromEntries(names.map((name) => [name, name])));
    expect([...(await repository.list(update.to, ["*"])).keys()]).toEqual(["*"]);
  });

  test("a stale update moves no branch", async () => {
    const repository = await open();
    const [first, second] = [await draft(repository, { x: "1" }), await draft(repository, { x: "2" })];
    await repository.publish([first]);
    expect(await repository.publish([{ branch: "work", to: second.to }, second])).toEqual({ kind: "raced" });
    expect(await repository.publish([first])).toEqual({ kind: "raced" });
    await repository.fetch(["main", "work"]);
    expect([await repository.tip("main"), await repository.tip("work")]).toEqual([first.to, undefined]);
  });

  test("a branch is created once, and deleted only from its tip", async () => {
    const repository = await open();
    const branch = "forgeline/state";
    const to = await repository.commit({ message: "Begin", files: new Map([["only", { text: "1" }]]) });
    const main = await repository.tip("main");
    expect(await repository.publish([{ branch, to }])).toEqual({ kind: "landed" });
    expect(await textsAt(repository, await repository.tip(branch))).toEqual({ only: "1" });
    expect(await repository.publish([{ branch, to: main }])).toEqual({ kind: "raced" });
    expect(await repository.publish([{ branch, from: main }])).toEqual({ kind: "raced" });
    expect(await repository.publish([{ branch, from: to }])).toEqual({ kind: "landed" });
    expect(await repository.tip(branch)).toBeUndefined();
  });

  test("of writers that start from one commit, one lands", async () => {
    const repository = await open();
    const updates = await Promise.all(["1", "2", "3"].map((x) => draft(repository, { x })));
    const results = await Promise.all(updates.map((update) => repository.publish([update])));
    expect(results.map((result) => result.kind).sort()).toEqual(["landed", "raced", "raced"]);
  });

  test("exclusive writers queue, also behind one that fails", async () => {
    const repository = await open();
    const failed = repository.exclusively(() => Promise.reject(new Error("no")));
    const write = (x) => repository.exclusively(async () => repository.publish([await draft(repository, { x })]));
    const writes = Promise.all(["1", "2", "3"].map(write));
    await expect(failed).rejects.toThrow("no");
    expect((await writes).map((result) => result.kind)).toEqual(["landed", "landed", "landed"]);
  });
});

test("a dry run starts from the working tree and changes nothing", async () => {
  const dir = newRepository({ "a.md": "a" });
  writeFiles(dir, { "a.md": "edited" });
  const state = () => [git(dir, "count-objects"), git(dir, "show-ref"), git(dir, "status", "--short")];
  const before = state();
  const repository = memoryRepository({ base: await openCheckout(dir), tips: { main: WORKING_TREE } });
  await repository.publish([await draft(repository, { "b.md": "b" })]);
  expect(await textsAt(repository, await repository.tip("main"))).toEqual({ "a.md": "edited", "b.md": "b" });
  expect(state()).toEqual(before);
});
