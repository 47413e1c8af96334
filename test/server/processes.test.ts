import { execFile, spawnSync } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { hasDied, thisProcess } from "../../src/engine/processes.ts";
import { latch } from "../delegation/world.ts";
import { needsSandbox } from "../sandbox/needs-sandbox.ts";
import { MODEL_KEY, newSquad, originOf } from "../support/cli.ts";
import { PACKAGE, scratch } from "../support/scratch.ts";
import { serveIn } from "./world.ts";

const onLinux = test.runIf(process.platform === "linux");

test("a process that has ended is dead, but only to those who could see it", () => {
  const { pid } = spawnSync(process.execPath, ["-e", "0"]);
  expect(hasDied(thisProcess())).toBe(false);
  expect(hasDied({ ...thisProcess(), pid })).toBe(true);
  expect(hasDied({ ...thisProcess(), pid, host: "elsewhere" })).toBe(false);
});

onLinux("a newer process with the same pid does not keep a claim alive", () => {
  expect(thisProcess().born).toMatch(/^\d+$/);
  expect(hasDied({ ...thisProcess(), born: "1" })).toBe(true);
});

describe("in a container", () => {
  needsSandbox();

  test("a runner with the same host name and pids of its own leaves a live claim alone", async () => {
    const { open, opened } = latch();
    const squad = await newSquad({ reply: () => opened.then(() => ({ text: "Done." })) });
    const origin = originOf(squad.dir);
    const server = await serveIn(origin.clone());
    const { jobId } = await server.start("Go.");

    const inside = ["--unshare-pid", "--dev-bind", "/", "/", "--proc", "/proc", "--die-with-parent"];
    const run = [process.execPath, join(PACKAGE, "dist/cli.js"), "run"];
    const env = { PATH: process.env.PATH, HOME: scratch(), MODEL_KEY };
    const { stdout } = await promisify(execFile)("bwrap", [...inside, ...run], { cwd: origin.clone().dir, env });
    expect(stdout).toContain("Nothing changed.");
    open();
    expect((await server.job(jobId, "?wait=1m")).job).toMatchObject({ status: "completed", attempt: 1 });
  });
});
