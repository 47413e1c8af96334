import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { eventually } from "../support/eventually.ts";
import { needsSandbox } from "./needs-sandbox.ts";
import { markedSleep, newWorld, program, SECRET } from "./world.ts";

describe.each(["isolated", "none"])("with sandbox: %s", (kind) => {
  if (kind === "isolated") needsSandbox();
  const open = () => newWorld()[kind]();

  test("a command gets its input and gives its exit code and both streams", async () => {
    const heard = { stdout: "", stderr: "" };
    const result = await (await open()).run("cat /dev/stdin > /dev/stdout; echo oh > /dev/stderr; exit 3", {
      input: "héllo\n",
      onOutput: (chunk, stream) => (heard[stream] += chunk),
    });
    expect(result).toMatchObject({ ending: { kind: "exited", code: 3 }, stdout: "héllo\n", blockedHosts: [] });
    expect(result.output.split("\n").sort()).toEqual(["", "héllo", "oh"]);
    expect(heard).toEqual({ stdout: "héllo\n", stderr: "oh\n" });
  });

  test("arguments stay text, and a missing program or a signal reads as in a shell", async () => {
    const box = await open();
    expect(await box.out(["printf", "%s|", "$(id)", "a b", ""])).toBe("$(id)|a b||");
    expect((await box.run(["no-such-program"])).ending).toEqual({ kind: "exited", code: 127 });
    expect((await box.run("kill -TERM $$")).ending).toEqual({ kind: "exited", code: 143 });
    expect((await box.run("true", { input: "x".repeat(2e6) })).ending).toEqual({ kind: "exited", code: 0 });
  });

  test("the environment holds only what is allow-listed or given", async () => {
    const world = newWorld();
    Object.assign(world.env, { TZ: "UTC", NPM_TOKEN: SECRET, ANYTHING: SECRET });
    const box = await world[kind]();
    const text = await box.out("env", { env: { GIVEN: "a\nb" } });
    expect(text).not.toContain(SECRET);
    for (const line of ["TZ=UTC", "GIVEN=a\nb", `HOME=${box.home}`]) expect(text).toContain(line);
    expect(text).toMatch(/^PORT=\d+$/m);
  });

  test("long output keeps its head and tail in whole lines", async () => {
    const { output, stdout } = await (await open()).run("seq 500000", { maxOutput: 40 });
    expect(output).toBe("1\n2\n3\n4\n5\n[... 3388857 characters cut ...]\n499997\n499998\n499999\n500000\n");
    expect(stdout).toBe(output);
  });

  test("a command that is out of time ends, even if it ignores signals", async () => {
    const { ending } = await (await open()).run("trap '' TERM INT; sleep 100", { timeoutMs: 100 });
    expect(ending).toEqual({ kind: "timed-out" });
  });

  test("a command that is aborted beforehand does not start", async () => {
    const world = newWorld();
    const { ending } = await (await world[kind]()).run("touch ran", { signal: AbortSignal.abort() });
    expect([ending.kind, existsSync(join(world.dir, "ran"))]).toEqual(["aborted", false]);
  });

  test("a command that cannot be passed to a program is refused", async () => {
    const box = await open();
    await expect(box.run("true", { env: { A: "x\0--bind" } })).rejects.toThrow("NUL character");
    await expect(box.run(`: ${"x".repeat(200_000)}`)).rejects.toThrow("Put the long text in a file");
  });

  describe.runIf(process.platform === "linux")("the process tree ends", () => {
    // Only a process namespace holds a daemon that leaves the process group.
    const tree = (sleep) => `${sleep.line} & (${kind === "isolated" ? "setsid" : ""} ${sleep.line} &)`;

    test.each(["exited", "aborted", "closed"])("when the command is %s", async (how) => {
      const [box, sleep, stopper] = [await open(), markedSleep(), new AbortController()];
      const result = box.run(`${tree(sleep)}; until test -e done; do sleep 0.02; done`, { signal: stopper.signal });
      await eventually(() => expect(sleep.count()).toBe(2));
      await { exited: () => box.run("touch done"), aborted: () => stopper.abort(), closed: box.close }[how]();
      expect((await result).ending.kind).toBe(how === "exited" ? "exited" : "aborted");
      await eventually(() => expect(sleep.count()).toBe(0));
    });

    test("when Forgeline is killed", async () => {
      const [world, sleep] = [newWorld(), markedSleep()];
      const script = program(`
        import { openSandbox } from "./open-sandbox.ts";
        const settings = { kind: "${kind}", hosts: [] };
        const box = await openSandbox({ settings, dir: ".", env: process.env, install: false });
        await box.run({ run: "${tree(sleep)}; wait", timeoutMs: 60000 });`);
      const child = spawn(process.execPath, [script], { cwd: world.dir, env: { ...world.env, TMPDIR: world.root } });
      onTestFinished(() => void child.kill("SIGKILL"));
      await eventually(() => expect(sleep.count()).toBe(2));
      child.kill("SIGKILL");
      await eventually(() => expect(sleep.count()).toBe(0));
    });
  });
});
