import {
  chownSync,
  existsSync,
  mkdirSync,
  readdirSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { cacheHome } from "../../src/files/cache-home.ts";
import { GREET, newSquad } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";

async function squadWithCache(XDG_CACHE_HOME = scratch()) {
  const squad = await newSquad({ files: GREET });
  const home = join(XDG_CACHE_HOME, "forgeline/code");
  const folder = () =>
    join(
      home,
      readdirSync(home).find((name) => name.includes(process.version)),
    );
  const chunks = () => readdirSync(folder()).flatMap((name) => (name.endsWith(".js") ? join(folder(), name) : []));
  return {
    squad,
    home,
    folder,
    chunks,
    /** A chunk that is written again is another file. */
    files: () => chunks().map((path) => statSync(path).ino),
    async run(...args: string[]) {
      const { code, stdout, stderr } = await squad.run(args, { env: { XDG_CACHE_HOME } });
      expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
      expect(stdout).toContain("greet");
    },
  };
}

test("a command's first run keeps its bytecode for this user alone, and later runs take it", async () => {
  const { run, folder, files } = await squadWithCache();
  await run("status");
  await run("status");
  expect(statSync(folder()).mode & 0o077).toBe(0);
  const kept = files();
  expect(kept.length).toBeGreaterThan(0);
  await run("status");
  expect(files()).toEqual(kept);
  await run("project", "list");
  expect(files()).not.toEqual(kept);
});

test("bytecode that is cut short or is something else is replaced", async () => {
  const { run, chunks } = await squadWithCache();
  await run("status");
  for (const [index, path] of chunks().entries()) {
    if (index % 2) truncateSync(path, 100);
    else writeFileSync(path, "not bytecode");
  }
  await run("project", "list");
  expect(statSync(chunks().find((path) => path.endsWith("run-cli.js"))).size).toBeGreaterThan(100);
});

test("a cache that cannot be written costs only time", async () => {
  const file = join(scratch(), "a-file");
  writeFileSync(file, "");
  await (await squadWithCache(file)).run("status");
});

test("a relative XDG_CACHE_HOME puts nothing in the repository", async () => {
  const { run, squad } = await squadWithCache("cache");
  await run("status");
  expect(squad.git("status", "--porcelain")).toBe("");
});

test.each(["", ".", "home"])("with a HOME of %j, the cache is in the account's own folder", (home) => {
  vi.stubEnv("HOME", home);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(cacheHome({})).toBe(join(userInfo().homedir, ".cache/forgeline"));
});

test("a repository that is the home folder has no bytecode to commit", async () => {
  const squad = await newSquad({ files: GREET });
  await squad.run(["status"], { env: { HOME: squad.dir } });
  expect(squad.git("status", "--porcelain", "--ignored")).toBe("!! .cache/");
});

test("a new build clears out those of over a month ago", async () => {
  const { run, home } = await squadWithCache();
  for (const [name, days] of Object.entries({ old: 40, recent: 20 })) {
    mkdirSync(join(home, name), { recursive: true });
    const time = new Date(Date.now() - days * 86_400_000);
    utimesSync(join(home, name), time, time);
  }
  await run("status");
  expect(["old", "recent"].map((name) => existsSync(join(home, name)))).toEqual([false, true]);
});

test.runIf(process.geteuid() === 0)("root writes nothing in another user's cache", async () => {
  const theirs = scratch();
  chownSync(theirs, 1234, 1234);
  await (await squadWithCache(theirs)).run("status");
  expect(readdirSync(theirs)).toEqual([]);
});
