import { execSync } from "node:child_process";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { removeNotes } from "../../src/setup/agent-notes.ts";
import { GIT_ENV, newRepository, PACKAGE, scratch, writeFiles } from "../support/scratch.ts";
import { ADDRESS, COMMIT, initialised } from "./world.ts";

test.for(["# Rules\n\nBe kind.\n", "\uFEFF# Rules\r\nPay $& and $1.\r\n"])(
  "the lines for agents follow %j, once, and can be taken out again",
  async (own) => {
    const { root, read } = await initialised({ action: ADDRESS }, { "AGENTS.md": own });
    const text = read("AGENTS.md");
    await initialised({ root });

    expect(read("AGENTS.md")).toBe(text);
    expect(text.startsWith(own)).toBe(true);
    expect(text).toContain(`npx --yes github:acme/forgeline#${COMMIT} skill load step-mode`);
    expect(new Set(text.match(/\r?\n/g)).size).toBe(1);
    removeNotes(root);
    expect(read("AGENTS.md")).toBe(own);
  },
);

test("with a copy of the Action, the commands for agents work as written", async () => {
  const { root, read } = await initialised({ packageDir: PACKAGE });
  const [, commands] = /```sh\n(.*?)```/s.exec(read("AGENTS.md"));
  const env = { PATH: process.env.PATH, ...GIT_ENV };
  const output = execSync(`set -e\n${commands}`, { cwd: root, env, encoding: "utf8" });
  expect(output).toMatch(/step-mode.*flow advance.*bots\/project-worker\.md/s);
});

test("a link to another file of the repository is followed, and one that leads out is not", async () => {
  const root = newRepository({ "CLAUDE.md": "Mine\n" });
  symlinkSync("CLAUDE.md", join(root, "AGENTS.md"));
  const { read, result } = await initialised({ root });
  expect([result.written.includes("CLAUDE.md"), read("CLAUDE.md")]).toEqual([true, expect.stringContaining("shapes")]);

  const [other, outside] = [newRepository(), scratch()];
  writeFiles(outside, { "AGENTS.md": "Shared\n" });
  symlinkSync(join(outside, "AGENTS.md"), join(other, "AGENTS.md"));
  expect((await initialised({ root: other })).result.nextSteps.join()).toContain("AGENTS.md was left alone");
  expect(readFileSync(join(outside, "AGENTS.md"), "utf8")).toBe("Shared\n");
});

test("the settings and each workflow name a schema that is in the repository", async () => {
  const { root, read, result } = await initialised();
  const paths = result.written.filter((path) => /^(forgeline\.yml|bots\/workflows\/)/.test(path));
  expect(paths.length).toBeGreaterThan(2);
  for (const path of paths) {
    const [, schema] = /^# yaml-language-server: \$schema=(.+)/.exec(read(path));
    expect(existsSync(join(root, dirname(path), schema)), path).toBe(true);
  }
});
