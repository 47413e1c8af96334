import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, onTestFinished, vi } from "vitest";
import { needsSandbox } from "../sandbox/needs-sandbox.ts";
import { BUILD, SHIP, test } from "../support/hosted.ts";
import { PACKAGE, scratch } from "../support/scratch.ts";
import { backTo, WORK } from "./world.ts";

const json = JSON.stringify;
const TESTS = { run: { setting: "check" }, branches: backTo("ship", "build") };

test("with no check, the pull request says that no tests ran, and points out what happened to the tests", async ({
  host,
}) => {
  const files = {
    "package.json": json({ scripts: { test: "node --test" } }),
    "test/gone.test.js": 'test("a", () => {});\n',
    "test/fewer.test.js": 'test("a", () => {});\ntest("b", () => {});\n',
    "test/more.test.js": 'test("a", () => {});\n',
  };
  const write = {
    "package.json": json({ scripts: { test: "true" } }),
    "test/fewer.test.js": 'test("a", () => {});\n',
    "test/more.test.js": 'test("a", () => {});\ntest("b", () => {});\n',
  };
  const build = ({ turn }) =>
    turn === 0 ? { calls: [{ name: "deleteFile", input: { path: "test/gone.test.js" } }] } : { write };
  const repo = await host({ nodes: { build: BUILD, tests: TESTS, ship: SHIP }, files, bots: { build } });
  await repo.start();

  const { body } = repo.thread();
  expect(body).toContain("no tests ran");
  expect(body.match(/(?<=^> - `).*(?=`)/gm)).toEqual([
    "Scripts changed: package.json",
    "Tests removed or turned off (1): test/fewer.test.js",
    "Deleted test file: test/gone.test.js",
  ]);
});

describe("with a sandbox", () => {
  needsSandbox();

  test("a wrong change to a pnpm workspace is sent back by its real tests, mended and shipped", async ({ host }) => {
    const sum = (body) => ({ "packages/sum/index.js": `module.exports = (a, b) => ${body};\n` });
    const files = {
      "bots/workflows/project.yaml": readFileSync(resolve(PACKAGE, "bots/workflows/quick.yaml"), "utf8"),
      "package.json": json({ private: true }),
      "pnpm-workspace.yaml": "packages: [packages/*]\nupdateNotifier: false\n",
      "packages/sum/package.json": json({ name: "sum", version: "1.0.0" }),
      ...sum("0"),
      "packages/app/package.json": json({
        name: "app",
        scripts: { test: "node --test" },
        dependencies: { sum: "workspace:*" },
      }),
      "packages/app/sum.test.js":
        'require("node:test")("adds", () => require("node:assert").strictEqual(require("sum")(2, 3), 5));\n',
    };
    const repo = await host({
      files,
      settings: { setup: "pnpm install --offline", check: "pnpm -r test", handoff: "inline" },
      bots: { execute: ({ round }) => ({ write: sum(round === 1 ? "a * b" : "a + b") }) },
    });
    installPnpm();
    await repo.start();
    await repo.say("alice", "/approve");

    expect(repo.ran(), repo.state("greet/tests.md")).toEqual(["plan", "execute", "execute"]);
    expect(repo.jobs[2].prompt).toMatch(/<data from="tests.md">\n`pnpm -r test` exited with code 1[^<]*6 !== 5/);
    const pull = repo.thread();
    expect(pull.body).toContain("**Tests:** `pnpm -r test` passed (");
    expect(pull.body).toContain("Changed files (1)");

    repo.alice.merge(pull.number);
    await repo.settle();
    expect(repo.project().status).toBe("done");
    expect(repo.github.file("main", "packages/sum/index.js")).toContain("a + b");
    expect(repo.github.branches()).toEqual(["main"]);
  });

  test("a passed check is not repeated on another runner, until a reviewer's commit changes the files", async ({
    host,
  }) => {
    const repo = await host({
      nodes: { build: BUILD, tests: TESTS, ship: { ...SHIP, on_changes: "build" } },
      settings: { check: "echo run $RANDOM$RANDOM; ls", handoff: "inline" },
    });
    await repo.start();
    const first = repo.state("greet/tests.md");
    expect(first).toMatch(/run \d+/);

    await repo.say("alice", "/changes Look again.");
    expect([repo.ran().length, repo.state("greet/tests.md")]).toEqual([2, first]);

    repo.bob.push(WORK, { "bobs.txt": "Mine\n" });
    await repo.say("alice", "/changes And again.");
    expect(repo.state("greet/tests.md")).toContain("bobs.txt");
  });
});

/** As a toolchain of the test's runners, which take their PATH from this process. */
function installPnpm() {
  const prefix = scratch();
  cpSync(resolve(import.meta.dirname, "../../node_modules/pnpm"), join(prefix, "lib/pnpm"), { recursive: true });
  mkdirSync(join(prefix, "bin"));
  symlinkSync("../lib/pnpm/bin/pnpm.cjs", join(prefix, "bin/pnpm"));
  vi.stubEnv("PATH", `${prefix}/bin:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
}
