import { appendFileSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startGitHub } from "../doubles/github/index.ts";
import { startModelServer } from "../doubles/model-server.ts";
import { deliver } from "../support/action-runner.ts";
import { call, cliIn, finish, originOf } from "../support/cli.ts";
import { git, newRepository, scratch, writeFiles } from "../support/scratch.ts";
import { releaseTo, shellOf } from "./world.ts";

const TSC = join(import.meta.dirname, "../../node_modules/typescript/bin/tsc");
const home = realpathSync(mkdtempSync(join(tmpdir(), "forgeline-home-")));
const [source, sh] = [join(home, "source"), shellOf(home)];
/** Two folders with an install each: from `npm pack`'s tarball, and from a git URL. */
const [app, fromGit] = [join(home, "app"), join(home, "from-git")];

beforeAll(async () => {
  await releaseTo(source, sh);
  for (const dir of [app, fromGit]) writeFiles(dir, { "package.json": "{}" });
  await sh(app, "npm pack ../source && npm install ./forgeline-*.tgz");
  await sh(fromGit, `npm install "git+file://${source}"`);
});
afterAll(() => rmSync(home, { recursive: true, force: true }));

/** Runs init, names a model that writes `path` when it is told to build, and follows init's steps in git. */
async function setUp(dir: string, path: string, { settings = "", env = {}, install = app } = {}) {
  const model = await startModelServer(({ prompt, turn }) =>
    prompt.includes("# Your task (execute)") && turn === 0
      ? call("writeFile", { path, content: "Hello\n" })
      : finish({ report: "# Plan\n\nAdd a greeting." }),
  );
  onTestFinished(model.close);
  const cli = cliIn(dir, env, join(install, "node_modules/forgeline"));
  const result = await cli.ok("init", "--yes");
  const provider = `model: local:small\nproviders: { local: { base_url: "${model.url}" } }\n`;
  appendFileSync(join(dir, "forgeline.yml"), provider + settings);
  const steps = result.next_steps.flatMap((step) => step.split("\n")).filter((line) => line.startsWith("git "));
  const hasOrigin = git(dir, "remote") !== "";
  await sh(dir, steps.filter((line) => hasOrigin || !line.startsWith("git push")).join("\n"));
  return { cli, result };
}

async function goalToMerge(cli) {
  await cli.ok("project", "new", "Greet people", "--slug", "greet", "--workflow", "quick");
  for (const gate of ["plan_approval", "ship"]) {
    expect((await cli.ok("run")).projects).toMatchObject([{ phase: gate, status: "waiting" }]);
    await cli.ok("approve", "greet");
  }
  expect((await cli.ok("project", "list")).projects).toMatchObject([{ id: "greet", status: "done" }]);
}

test("TypeScript loads the library by import and by require", async () => {
  const repository = JSON.stringify(newRepository({ "bots/worker.md": "You work.\n" }));
  const body = (title: string) =>
    `forgeline.openSquad({ rootDir: ${repository} }).then((squad) => squad.addTodo({ title: "${title}" })).then(({ id }) => console.log(id));\n`;
  writeFiles(app, {
    "tsconfig.json": JSON.stringify({ compilerOptions: { strict: true, module: "nodenext", types: [] } }),
    "a.mts": `import { openSquad } from "forgeline";\n${body("Imported").replace("forgeline.", "")}`,
    "b.cts": `import forgeline = require("forgeline");\n${body("Required")}`,
  });
  expect(await sh(app, `node "${TSC}" && node a.mjs && node b.cjs`)).toMatch(/^imported-\w+\nrequired-\w+\n$/);
});

test("a Node that is too old gets one sentence", async () => {
  writeFiles(app, { "old.cjs": 'Object.defineProperty(process.versions, "node", { value: "22.1.0" });\n' });
  expect(await sh(app, "node -r ./old.cjs node_modules/.bin/forgeline status 2>&1 || echo $?")).toBe(
    "Forgeline needs Node 26, and this is Node 22.1.0: get it from https://nodejs.org.\n1\n",
  );
});

test("from a tarball, a Node library with no remote gets a project to its end, and publishes none of the state", async () => {
  const manifest = { name: "greet", version: "1.0.0", scripts: { test: "test -f greeting.txt" } };
  const dir = newRepository({ "package.json": JSON.stringify(manifest), ".gitignore": "dist\n" });
  const { cli } = await setUp(dir, "greeting.txt", { settings: "sandbox: none\n" });
  await goalToMerge(cli);
  expect(cli.log()).toContain("tests passed");
  const copy = cliIn(dir, {}, join(dir, ".github/actions/forgeline"));
  expect((await copy.json("demo")).error).toContain("only a copy");
  const started = await sh(dir, "node .github/actions/forgeline/dist/cli.js project new Wave");
  expect(started).toContain("Next: node .github/actions/forgeline/dist/cli.js run");

  const [{ files }] = JSON.parse(await sh(dir, "npm pack --dry-run --json"));
  const paths = files.map(({ path }) => path);
  expect(paths).toContain("greeting.txt");
  expect(paths.filter((path) => /^(projects|\.github\/actions)\//.test(path))).toEqual([]);
});

test("from a git URL, a monorepo keeps its own projects/ and bots/, where the squad may then work", async () => {
  const own = { "projects/web/index.js": "", "bots/chat/main.py": "", "bots/notes.md": "Not a bot.\n" };
  const origin = originOf(newRepository(own));
  const { cli } = await setUp(origin.clone().dir, "bots/chat/greeting.txt", { install: fromGit });
  await goalToMerge(cli);
  const paths = origin.git("ls-tree", "-r", "--name-only", "main", "bots", "projects").split("\n");
  expect(paths).toEqual([...Object.keys(own), "bots/chat/greeting.txt"].sort());
});

test("from a git URL, a Python project with a protected branch gets there on GitHub, with the Action that init copied", async () => {
  const files = { "pyproject.toml": "[tool.setuptools]\n", "shop/__init__.py": "" };
  const github = await startGitHub({ files, protectedBranches: ["main"] });
  onTestFinished(github.close);
  const [dir, alice] = [scratch(), github.as("alice")];
  await sh(dir, `git clone -q ${github.cloneUrlFor("carol")} .`);
  const env = { GH_TOKEN: github.tokenOf("carol"), GITHUB_SERVER_URL: github.serverUrl, GITHUB_API_URL: github.apiUrl };
  await setUp(dir, "shop/greeting.txt", { env, settings: "handoff: inline\n", install: fromGit });
  alice.merge(alice.openPull({ head: "set-up-forgeline", title: "Set up Forgeline" }));

  const runner = scratch();
  git(runner, "clone", "-q", github.gitDir, ".");
  github.events.length = 0;
  for (const act of [
    () => alice.runWorkflow({ goal: "Greet", workflow: "quick" }),
    () => alice.comment(github.threads().at(-1).number, "/approve"),
    () => alice.merge(github.threads().at(-1).number, "squash"),
  ]) {
    act();
    const runs = await deliver(github, { packageDir: join(runner, ".github/actions/forgeline") });
    for (const { code, log } of runs) expect(code, log).toBe(0);
  }
  expect(github.file("forgeline-state", "forgeline-projects/greet/project.md")).toContain("status: done");
  expect(github.file("main", "shop/greeting.txt")).toBe("Hello\n");
  // Setuptools would take any other folder with such a name for a second package.
  const importable = github.files("main").flatMap((path) => /^\w+(?=\/)/.exec(path)?.[0] ?? []);
  expect(new Set(importable)).toEqual(new Set(["shop"]));
});
