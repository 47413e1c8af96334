import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { hasDied, thisProcess } from "../../src/engine/processes.ts";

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
