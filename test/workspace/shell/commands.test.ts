import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { bashTool } from "../../../src/agent/tools/bash-tool.ts";
import { withSlot } from "../../../src/sandbox/slots.ts";
import { needsSandbox } from "../../sandbox/needs-sandbox.ts";
import { SECRET } from "../../sandbox/world.ts";
import { eventually } from "../../support/eventually.ts";
import { git, scratch, writeFiles } from "../../support/scratch.ts";
import { BRANCH, newWorld } from "./world.ts";

const FILES = { "a.txt": "a\n", "lib/b.txt": "b\n", ".gitignore": "*.log\n" };
const call = (shell, input) => bashTool(shell).execute(input, new AbortController().signal);

test("a shell that is never used touches nothing", async () => {
  const { job, machine, progress } = await newWorld(FILES, { setup: "exit 1" });
  const { shell, worktree } = await job();
  await shell.close();
  expect([existsSync(machine.cacheRoot), existsSync(join(worktree.dir, ".git")), progress]).toEqual([false, false, []]);
});

test("a fingerprint follows the source, and neither state nor ignored files", async () => {
  const { job, origin } = await newWorld(FILES);
  const first = await (await job()).worktree.fingerprint();
  origin.push({ "projects/p.md": "1" });
  const { worktree, write } = await job();
  write({ "x.log": "", "node_modules/x/index.js": "" });
  expect(await worktree.fingerprint()).toBe(first);
  write({ "a.txt": "b\n" });
  expect(await worktree.fingerprint()).not.toBe(first);
});

test.runIf(process.platform === "linux")("with no sandbox, bash is refused with the way to get one", async () => {
  const { shell } = await (await newWorld(FILES, { setup: "true" }, { env: { PATH: scratch() } })).job();
  expect(await call(shell, { command: "true" })).toEqual({
    kind: "error",
    text: expect.stringMatching(/apt-get install/),
  });
  await expect(shell.sandbox()).rejects.toThrow("sandbox: none");
});

describe("in the sandbox", () => {
  needsSandbox();

  test("bash gives a red run as output, says when time ran out, and refuses a bad call", async () => {
    const { shell } = await (await newWorld(FILES)).job();
    expect(await call(shell, { command: "cat a.txt; exit 3" })).toEqual({
      kind: "output",
      text: "a\n\nThe command exited with code 3.",
    });
    expect((await call(shell, { command: "sleep 60", timeoutSeconds: 1 })).text).toMatch(/ran out of time after 1 s/);
    expect(await call(shell, { command: "true", timeoutSeconds: 1e6 })).toMatchObject({ kind: "error" });
  });

  test("output is plain and redacted, and says how to allow a blocked host", async () => {
    const world = await newWorld(FILES, { sandbox: { hosts: ["example.invalid"] } }, { env: { API_KEY: SECRET } });
    const { run } = await world.job();
    const coloured = `${SECRET.slice(0, 5)}\\033[31m${SECRET.slice(5)}\\a\\r\\n`;
    expect((await run(`printf '${coloured}'`)).output).toBe("[redacted]");
    const request = `require("http").get(process.env.HTTP_PROXY, { path: "http://other.invalid/" }, (r) => r.resume())`;
    expect((await run(`node -e '${request}'`)).output).toContain('sandbox: { hosts: ["other.invalid"] }');
  });

  test("what a run writes stays out of the commit until the bot writes it, and what bash writes goes in", async () => {
    const { run, bash, write, changed, worktree } = await (await newWorld(FILES)).job(BRANCH);
    write({ "new/mine.txt": "" });
    await run("echo x >> a.txt; rm lib/b.txt; mkdir coverage; touch coverage/a new/made report.xml");
    expect(await changed()).toEqual(["new/mine.txt"]);
    await run("echo y >> a.txt; echo y > report.xml");
    expect(await bash("mkdir node_modules; touch node_modules/x coverage/b lib/c.txt")).toMatch(
      /^New files.*: lib\/c.txt$/,
    );
    write({ "a.txt": "the bot's\n", "new/made": "the bot's\n" });
    expect(await changed()).toEqual(["a.txt", "lib/c.txt", "new/made", "new/mine.txt"]);
    expect(await worktree.diff("job", ["a.txt"])).toContain("+the bot's");
  });

  test("restoring a folder that a run swapped for a link touches nothing outside", async () => {
    const [{ run, write, changed, worktree }, outside] = [await (await newWorld(FILES)).job(BRANCH), scratch()];
    write({ "lib/new.txt": "" });
    writeFiles(outside, { "new.txt": "" });
    await run(`rm -r lib; ln -s ${outside} lib`);
    expect(await changed()).toEqual(["lib/new.txt"]);
    await worktree.restore(["lib"]);
    expect([await changed(), readdirSync(outside)]).toEqual([[], ["new.txt"]]);
  });

  test("git reads the job's commit and changes, holds nothing else, and cannot write", async () => {
    const { job, origin } = await newWorld(FILES);
    const other = origin.push({ "private.txt": "other\n" }, "other");
    await job("other");
    const head = origin.push({ "lib/b.txt": "B\n" }, BRANCH);
    const { bash, write } = await job(BRANCH);
    write({ "a.txt": "A\n", "c.txt": "" });
    expect(await bash("git status --short --branch")).toBe(`## ${BRANCH}\n M a.txt\n?? c.txt`);
    expect(await bash("git diff | tail -2; git log --format=%H; git config --list")).toBe(`-a\n+A\n${head}`);
    expect(await bash(`git fsck && git cat-file -e ${other}; echo $?`)).toBe("1");
    expect(await bash("git config core.hooksPath x; touch .git/hook")).toMatch(/Read-only.*Read-only/s);
    expect(git(origin.bare, "rev-parse", BRANCH)).toBe(head);
  });

  test("git works in a worktree that is resolving a conflict", async () => {
    const { job, origin } = await newWorld(FILES);
    origin.push({ "a.txt": "branch\n" }, BRANCH);
    origin.push({ "a.txt": "main\n" });
    expect(await (await job(BRANCH)).bash("git status --short; git grep -l '<<<<<<<'")).toBe("a.txt");
  });

  test("a pass is remembered for the same source and command, and a failure never", async () => {
    const { job, origin, setups } = await newWorld(FILES, { setup: "true" });
    const check = async (line = "cat a.txt") => (await job()).run(line, { remember: true });
    expect(await check()).toMatchObject({ output: "a", remembered: false });
    origin.push({ "projects/p.md": "1" });
    expect(await check()).toEqual({ ending: { kind: "exited", code: 0 }, output: "a", remembered: true });
    for (const _ of [1, 2]) expect((await check("false")).remembered).toBe(false);
    expect(setups()).toBe(1);
    origin.push({ "a.txt": "b\n" });
    expect(await check()).toMatchObject({ output: "b", remembered: false });
  });

  test("a pass that may rest on a bot's ignored files counts for no other job", async () => {
    const { job } = await newWorld(FILES);
    const check = ({ run }) => run("test -e ok.log || test -e ~/ok", { remember: true });
    const [one, two] = [await job(), await job()];
    one.write({ "ok.log": "" });
    await two.bash("touch ~/ok");
    for (const passing of [one, two]) expect((await check(passing)).ending.code).toBe(0);
    expect((await check(one)).remembered).toBe(true);
    expect((await check(await job())).ending.code).toBe(1);
  });

  test("a command says who it waits for, the wait is not timed, and an abort ends it", async () => {
    vi.stubEnv("FORGELINE_SLOTS", "1");
    onTestFinished(() => vi.stubEnv("FORGELINE_SLOTS", undefined));
    const { job, progress } = await newWorld(FILES);
    const stopper = new AbortController();
    const [patient, stopped] = [await job(), await job(undefined, { signal: stopper.signal })];
    const [waiting] = await withSlot({ label: "job-0" }, async () => {
      const runs = [patient.run("true", { timeoutMs: 4000 }), stopped.run("true")];
      await eventually(() => expect(progress).toHaveLength(2));
      stopper.abort();
      expect((await runs[1]).ending).toEqual({ kind: "aborted" });
      await new Promise((resolve) => setTimeout(resolve, 4100));
      return runs;
    });
    // The slots are the machine's, so another test may be first in line.
    expect(progress[0]).toMatch(/^Waiting for a slot, behind \S+/);
    expect((await waiting).ending).toEqual({ kind: "exited", code: 0 });
  });

  test("an engine's sandbox has setup done, reads what it is given, and is gone with the shell", async () => {
    const { shell } = await (await newWorld(FILES, { setup: "echo made > ~/made" })).job();
    const tools = scratch();
    const sandbox = await shell.sandbox([tools]);
    expect((await sandbox.run({ run: `cat ~/made && ls ${tools}`, timeoutMs: 60_000 })).output).toBe("made\n");
    await shell.close();
    expect(() => readdirSync(sandbox.home)).toThrow("ENOENT");
  });
});
