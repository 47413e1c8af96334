import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { EXIT } from "../../src/core/failure.ts";
import { probeSandbox } from "../../src/sandbox/open-sandbox.ts";
import { writeFiles } from "../support/scratch.ts";
import { newWorld } from "./world.ts";

/** A machine whose PATH holds only stand-ins. Files named for its states steer them. */
function machine(...states) {
  const world = newWorld();
  const bin = join(world.root, "bin");
  const programs = {
    [states.includes("installed") ? "bwrap" : "bwrap.deb"]:
      `test ! -e restricted || { echo "bwrap: setting up uid map: Permission denied" >&2; exit 1; }`,
    sudo: `echo "$*" >> log
      test ! -e password || { echo "sudo: a password is required" >&2; exit 1; }
      case "$*" in
        *apt-get*update) /bin/rm -f stale;;
        *apt-get*install*bubblewrap) test ! -e stale && /bin/mv bwrap.deb bwrap;;
        *sysctl*) /bin/rm restricted;;
      esac`,
  };
  for (const [name, body] of Object.entries(programs)) {
    writeFiles(bin, { [name]: `#!/bin/sh\ncd ${bin}\n${body}\n` });
    chmodSync(join(bin, name), 0o755);
  }
  writeFiles(bin, Object.fromEntries(states.map((state) => [state, ""])));
  world.env.PATH = bin;
  const log = join(bin, "log");
  const lines = () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []);
  return { ...world, sudoCalls: () => lines().map((line) => /^-n .*?(install|update|apparmor\w+=0)/.exec(line)[1]) };
}

const SETTING = "apparmor_restrict_unprivileged_userns=0";

describe.runIf(process.platform === "linux")("setting the sandbox up", () => {
  test.each([
    [[], "sudo apt-get install bubblewrap"],
    [["installed", "restricted"], `Permission denied.*sudo sysctl -w kernel.${SETTING}`],
  ])("without leave, a machine that is %j is refused with the remedy", async (states, remedy) => {
    const world = machine(...states);
    const pattern = expect.stringMatching(new RegExp(`${remedy}.*sandbox: none`));
    expect(await probeSandbox(world.env)).toEqual({ kind: "missing", remedy: pattern });
    await expect(world.isolated()).rejects.toMatchObject({ exit: EXIT.refused, message: pattern });
    expect(world.sudoCalls()).toEqual([]);
  });

  test.each([
    [["installed"], []],
    [[], ["install"]],
    [["installed", "restricted"], [SETTING]],
    [
      ["stale", "restricted"],
      ["install", "update", "install", SETTING],
    ],
  ])("with leave, a machine that is %j gets %j", async (states, calls) => {
    const world = machine(...states);
    await world.isolated({ install: true });
    expect(world.sudoCalls()).toEqual(calls);
    expect(await probeSandbox(world.env)).toEqual({ kind: "ready" });
  });

  test("a sudo that wants a password is reported", async () => {
    await expect(machine("password").isolated({ install: true })).rejects.toThrow(/password is required.*bubblewrap/);
  });

  test("sandbox: none needs nothing", async () => {
    const world = machine();
    expect(await (await world.none({ install: true })).out("echo bare")).toBe("bare");
    expect(world.sudoCalls()).toEqual([]);
  });
});
