import { mkdirSync, readdirSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { needsSandbox } from "../../sandbox/needs-sandbox.ts";
import { SECRET } from "../../sandbox/world.ts";
import { scratch } from "../../support/scratch.ts";
import { BRANCH, newWorld } from "./world.ts";

needsSandbox();

const FILES = { "a.txt": "a\n", "lib/b.txt": "b\n", "package.json": "{}", "setup.sh": "true" };
const BUILD = "mkdir -p out $XDG_CACHE_HOME; cp a.txt out/; cat a.txt >> $XDG_CACHE_HOME/seen";

test("jobs on the same source share one setup, and each gets a copy of its own", async () => {
  const { job, setups } = await newWorld(FILES, { setup: `${BUILD}; echo x >> lib/b.txt` });
  const jobs = await Promise.all([job(BRANCH), job("forgeline/other"), job()]);
  const look = "cat out/a.txt $XDG_CACHE_HOME/seen lib/b.txt";
  const outputs = await Promise.all(
    jobs.map(({ bash }) => bash(`${look}; echo bot | tee out/a.txt $XDG_CACHE_HOME/seen`)),
  );
  expect(outputs).toEqual(Array(3).fill("a\na\nb\nx\nbot"));
  expect(await (await job()).bash(look)).toBe("a\na\nb\nx");
  expect(setups()).toBe(1);
  expect(await jobs[0].changed()).toEqual([]);
});

test("a branch's setup starts from the default branch's cache, and never feeds it", async () => {
  const { job, origin, setups } = await newWorld(FILES, { setup: BUILD });
  const seen = async (branch?) => (await job(branch)).bash("cat $XDG_CACHE_HOME/seen");
  await seen();
  origin.push({ "a.txt": "branch\n" }, BRANCH);
  for (const _ of [1, 2]) expect(await seen(BRANCH)).toBe("a\nbranch");
  origin.push({ "a.txt": "main\n" });
  expect(await seen()).toBe("a\nmain");
  expect(setups()).toBe(3);
});

test.each([undefined, "none"])("what setup made names the job's own folders (sandbox: %s)", async (sandbox) => {
  const setup =
    'mkdir env; echo "$PWD $HOME" > env/paths; chmod 444 env/paths; ln -s "$PWD/a.txt" env/link; ln -sr ~ env/home';
  const { bash, write } = await (await newWorld(FILES, { setup, sandbox })).job(BRANCH);
  write({ "a.txt": "edited\n" });
  const line = '[ "$(cat env/paths)" = "$PWD $HOME" ] && [ a.txt -nt env/paths ] && [ env/home -ef ~ ] && cat env/link';
  expect(await bash(line)).toBe("edited");
});

test("what setup made replaces none of the bot's edits, and crosses none of its links", async () => {
  const { job } = await newWorld({ ...FILES, "doc/c.txt": "" }, { setup: "echo setup | tee a.txt doc/made lib/made" });
  const [{ run, write, worktree }, outside] = [await job(BRANCH), scratch()];
  write({ "a.txt": "bot\n" });
  rmSync(join(worktree.dir, "doc"), { recursive: true });
  symlinkSync(outside, join(worktree.dir, "doc"));
  expect((await run("cat a.txt lib/made")).output).toBe("bot\nsetup");
  expect(readdirSync(outside)).toEqual([]);
});

test("a failed setup stops a run, is told to bash, and is tried again once something changed", async () => {
  const { job, setups } = await newWorld({ ...FILES, "setup.sh": "echo broken; exit 7" }, { setup: "sh setup.sh" });
  const { run, bash } = await job(BRANCH);
  expect(await run("echo ran")).toMatchObject({
    ending: { kind: "exited", code: 7 },
    output: "setup (sh setup.sh) exited with code 7:\n\nbroken\n\nThe command was not run, because setup failed.",
  });
  expect(await bash("echo true > setup.sh; echo ran")).toMatch(/^ran\n\nBefore this command, setup .*broken$/s);
  expect(setups()).toBe(1);
  expect((await run("echo ran")).output).toBe("ran");
});

test("only the default branch's setup is saved for other runners, before any bot's command", async () => {
  const saved = [];
  const packageCache = {
    restore: async () => false,
    save: async (_key, folder) => void saved.push(readdirSync(join(folder, "xdg"))),
  };
  const { job, origin } = await newWorld(FILES, { setup: BUILD }, { packageCache });
  origin.push({ "a.txt": "branch\n" }, BRANCH);
  for (const branch of [BRANCH, "forgeline/new"]) {
    const { bash, shell } = await job(branch);
    await bash("touch $XDG_CACHE_HOME/bot");
    await shell.close();
    expect(saved).toEqual(branch === BRANCH ? [] : [["seen"]]);
  }
});

test("results that have long been idle are dropped", async () => {
  const { job, machine } = await newWorld(FILES, { setup: "true" });
  const shelf = join(machine.cacheRoot, "setups/branch");
  for (const age of [1, 2, 3]) {
    mkdirSync(join(shelf, `old-${age}`), { recursive: true });
    utimesSync(join(shelf, `old-${age}`), 1000 - age, 1000 - age);
  }
  const other = await newWorld(FILES, { setup: "true" }, { cacheRoot: machine.cacheRoot });
  other.origin.push({ "a.txt": "branch\n" }, BRANCH);
  await (await other.job(BRANCH)).run("true");
  await (await job()).run("true");
  expect(readdirSync(shelf).filter((name) => name.startsWith("old"))).toEqual(["old-1"]);
});

describe("with secrets", () => {
  const secrets = ["REGISTRY_LOGIN"];
  const withSetup = (run, files = FILES) =>
    newWorld(files, { setup: { run, secrets } }, { env: { REGISTRY_LOGIN: SECRET } });

  test("setup runs the default branch's code, and the bot gets what it made but not its secret", async () => {
    const script = "echo $REGISTRY_LOGIN | tee ~/login /tmp/login; echo main $(printf $REGISTRY_LOGIN | wc -c) > made";
    const { job, origin, setups } = await withSetup("sh setup.sh", { ...FILES, "setup.sh": script });
    origin.push({ "setup.sh": "echo branch > made" }, BRANCH);
    const { bash, write } = await job(BRANCH);
    expect(await bash(`cat made; env | grep REGISTRY; grep -rs ${SECRET} . ~ /tmp`)).toBe(`main ${SECRET.length}`);
    write({ "package.json": '{ "name": "edited" }' });
    expect(await bash("true")).toMatch(/runs only on the default branch's code/);
    expect(setups()).toBe(1);
  });

  test.each([
    ["echo token=$REGISTRY_LOGIN > .npmrc", ".npmrc"],
    ["echo $REGISTRY_LOGIN >> a.txt", "a.txt"],
    ["mkdir $XDG_CACHE_HOME; echo me:$REGISTRY_LOGIN | base64 > $XDG_CACHE_HOME/auth", "cache/xdg/auth"],
    ["mkdir out; (head -c 1048570 /dev/zero; echo $REGISTRY_LOGIN) > out/big", "out/big"],
    ["ln -s $REGISTRY_LOGIN link", "link"],
    ["touch $REGISTRY_LOGIN", "[redacted]"],
  ])("a setup that leaves its secret is refused: %s", async (line, place) => {
    const { job, machine } = await withSetup(line);
    await expect((await job(BRANCH)).run("true")).rejects.toThrow(`setup left one of its secrets in ${place},`);
    expect(() => readdirSync(machine.cacheRoot)).toThrow("ENOENT");
  });

  test("a failed setup is beyond the bot, and is not repeated", async () => {
    const { job, setups } = await withSetup("echo $REGISTRY_LOGIN; exit 1");
    const { shell, run } = await job(BRANCH);
    await expect(shell.sandbox()).rejects.toThrow(/\[redacted\]\n\nFix setup/);
    await expect(run("true")).rejects.toThrow("Fix setup");
    expect(setups()).toBe(1);
  });

  test("a run meets nothing that a bot wrote, leaves nothing, and is never remembered", async () => {
    const { job } = await newWorld(FILES, { setup: BUILD }, { env: { REGISTRY_LOGIN: SECRET } });
    const { bash, run } = await job();
    await bash("echo bot | tee out/a.txt $XDG_CACHE_HOME/seen ~/bot");
    const line =
      "cat out/a.txt $XDG_CACHE_HOME/seen; ls ~; echo $REGISTRY_LOGIN | tee left ~/left $XDG_CACHE_HOME/left";
    for (const _ of [1, 2]) {
      expect(await run(line, { secrets, remember: true })).toMatchObject({
        output: "a\na\n[redacted]",
        remembered: false,
      });
    }
    expect(await bash(`grep -rs ${SECRET} . ~ $XDG_CACHE_HOME`)).toBe("");
  });

  test("a run is refused off the default branch, and a missing secret is named", async () => {
    const { job } = await newWorld(FILES);
    const [onBranch, edited] = [await job(BRANCH), await job()];
    edited.write({ "a.txt": "bot" });
    for (const { run } of [onBranch, edited])
      await expect(run("true", { secrets })).rejects.toThrow("only on the default");
    await expect((await job()).run("true", { secrets })).rejects.toThrow("gh secret set REGISTRY_LOGIN");
  });
});
