import { execSync } from "node:child_process";
import { existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { Failure } from "../../src/core/failure.ts";
import { readSettings } from "../../src/files/settings.ts";
import { GIT_ENV, git, newRepository, scratch, writeFiles } from "../support/scratch.ts";
import { ADDRESS, COMMIT, initialised, MAIN, standInPackage } from "./world.ts";

const COPY = ".github/actions/forgeline";

function withOrigin(root) {
  const origin = scratch();
  git(origin, "init", "-q", "--bare");
  git(root, "remote", "add", "origin", origin);
  return origin;
}

function followGitSteps(root, { nextSteps }) {
  const commands = nextSteps.flatMap((step) => step.split("\n").slice(1)).filter((line) => line.startsWith("git "));
  execSync(commands.join(" && "), { cwd: root, env: { PATH: process.env.PATH, ...GIT_ENV }, stdio: "pipe" });
}

test("writes the squad, the settings and the workflows, and commits nothing", async () => {
  const files = { "package.json": '{"scripts":{"test":"vitest"}}', "package-lock.json": "{}" };
  const { root, read, result } = await initialised({ action: ADDRESS, model: "openai:gpt-5" }, files);

  expect(result).toMatchObject({ kept: [], action: { kind: "address", uses: ADDRESS }, statePath: "projects" });
  expect(result.written).toEqual(expect.arrayContaining(["bots/project-worker.md", "bots/workflows/quick.yaml", MAIN]));
  expect(git(root, "status", "--porcelain", "-uall").split("\n")).toEqual(
    result.written.map((path) => `?? ${path}`).sort(),
  );
  expect(git(root, "rev-list", "--all", "--count")).toBe("1");
  expect(parse(read("forgeline.yml"))).toEqual({
    model: "openai:gpt-5",
    state: { path: "projects" },
    setup: "npm install",
    check: "npm test",
  });
  expect(result.nextSteps.join("\n")).toContain("\ngh secret set OPENAI_API_KEY");
  expect(result.nextSteps.join("\n")).not.toMatch(/npx (?!--yes github:acme\/forgeline#)|npm i/);
});

test("every example in the settings is valid once uncommented", async () => {
  const { read } = await initialised();
  const text = read("forgeline.yml").replace(/# (?=[a-z]+:( |$)| )/gm, "");
  expect(Object.keys(parse(text))).toHaveLength(9);
  expect(readSettings("forgeline.yml", Buffer.from(text)).problems).toEqual([]);
});

test("the secrets that setup names are passed to the Action, but not in runs of pull requests", async () => {
  const { read } = await initialised({}, { "forgeline.yml": "setup: { run: npm ci, secrets: [NPM_TOKEN] }\n" });
  expect(parse(read(MAIN)).jobs.tick.steps.at(-1).env.NPM_TOKEN).toContain("secrets.NPM_TOKEN");
  expect(read(".github/workflows/forgeline-pull-requests.yml")).not.toContain("NPM_TOKEN");
});

test("a second run keeps edits and the Action's address, and restores only what is missing", async () => {
  const { root, read } = await initialised({ action: ADDRESS });
  const edited = `${read(MAIN)}# Mine\n`;
  writeFiles(root, { "bots/project-worker.md": "Mine", [MAIN]: edited });
  rmSync(join(root, "bots/project-thinker.md"));

  const { result } = await initialised({ root });

  expect(result).toMatchObject({ written: ["bots/project-thinker.md"], action: { uses: ADDRESS } });
  expect([read("bots/project-worker.md"), read(MAIN)]).toEqual(["Mine", edited]);
  expect(result.nextSteps.filter((step) => step.includes("differs"))).toEqual([expect.stringContaining(MAIN)]);
});

test("a newer Forgeline leaves an earlier copy of the Action whole", async () => {
  const { root, packageDir } = await initialised();
  writeFiles(packageDir, { "dist/chunks/newer.js": "" });
  const { result } = await initialised({ root, packageDir });
  expect(result.written).toEqual([]);
  expect(existsSync(join(root, COPY, "dist/chunks/newer.js"))).toBe(false);
});

test.for([
  [`git+ssh://git@github.com/acme/forge.line.git#${COMMIT}`, { kind: "address", uses: `acme/forge.line@${COMMIT}` }],
  [`git+https://alice:dummy@github.com/acme/forgeline.git#${COMMIT}`, { kind: "address", uses: ADDRESS }],
  [`git+ssh://git@example.com/acme/forgeline.git#${COMMIT}`, { kind: "copied" }],
  ["file:../forgeline-0.1.0.tgz", { kind: "copied" }],
])("an install from %s decides where the Action comes from", async ([resolved, action]) => {
  const modules = join(scratch(), "node_modules");
  writeFiles(modules, {
    ".package-lock.json": JSON.stringify({ packages: { "node_modules/forgeline": { resolved } } }),
  });
  const { read, result } = await initialised({ packageDir: standInPackage(join(modules, "forgeline")) });
  expect(result.action).toEqual(action);
  expect(parse(read(MAIN)).jobs.tick.steps.at(-1).uses).toBe(action.uses ?? `./${COPY}`);
});

test.for(["dist/\n*.js\n*.json\n", ".*\n!.gitignore\nbots/\n*.yml\n"])(
  "the next steps push every file despite the ignore rules %j",
  async (rules) => {
    const root = newRepository({ ".gitignore": rules });
    const origin = withOrigin(root);
    followGitSteps(root, (await initialised({ root })).result);
    expect(git(origin, "ls-tree", "-r", "--name-only", "main").split("\n")).toEqual(
      expect.arrayContaining([MAIN, "forgeline.yml", "bots/project-worker.md", `${COPY}/dist/chunks/report.js`]),
    );
  },
);

test.for([
  [{ "projects/web/index.js": "" }, "forgeline-projects"],
  [{ "pyproject.toml": '[build-system]\nbuild-backend = "hatchling.build"' }, "projects"],
  [{ projects: "a file" }, "forgeline-projects"],
  [{ "projects/cart/project.md": "Add a cart" }, "projects"],
])("with %j the state goes to %s", async ([files, path]) => {
  const { read, result } = await initialised({}, files);
  expect([result.statePath, parse(read("forgeline.yml")).state.path]).toEqual([path, path]);
  expect(parse(read(MAIN)).on.push).toEqual({ branches: ["main"], paths: [`${path}/**`, "forgeline.yml", "bots/**"] });
});

test.for([
  [{ "bots/chat/main.py": "" }, "forgeline-bots"],
  [{ bots: "a file" }, "forgeline-bots"],
  [{ "bots/servers/notes.js": "" }, "bots"],
  [{ "bots/chat/main.py": "", "forgeline.yml": "definitions: bots" }, "bots"],
  [{ "forgeline.yml": "definitions: ops/squad/" }, "ops/squad"],
])("with %j the definitions go to %s", async ([files, home]) => {
  const { read, result } = await initialised({}, files);
  expect([result.home, parse(read(MAIN)).on.push.paths.at(-1)]).toEqual([home, `${home}/**`]);
  expect(result.written.filter((path) => path.endsWith("/project-worker.md"))).toEqual([`${home}/project-worker.md`]);
});

test("honours the state and the providers of an existing forgeline.yml", async () => {
  const text = `model: own:big
state: { branch: ledger, path: ops/work }
providers: { own: { base_url: "http://127.0.0.1:9/v1", api_key_env: OWN_KEY } }
`;
  const { read, result } = await initialised({ protectedBranch: true }, { "forgeline.yml": text });
  expect(result).toMatchObject({ kept: ["forgeline.yml"], stateBranch: "ledger", statePath: "ops/work" });
  expect(read("forgeline.yml")).toBe(text);
  expect(read(MAIN)).toContain("secrets.OWN_KEY");
  expect(result.nextSteps.join("\n")).toContain("gh secret set OWN_KEY");
});

test("says what to add when a kept forgeline.yml lacks the state branch", async () => {
  const { result } = await initialised({ protectedBranch: true }, { "forgeline.yml": "" });
  expect(result.nextSteps[0]).toContain("state: { branch: forgeline-state, path: projects }");
});

test("a protected default branch gets an orphan state branch, and the checkout is left alone", async () => {
  const root = newRepository();
  const origin = withOrigin(root);
  writeFiles(root, { "staged.txt": "mine" });
  git(root, "add", "staged.txt");

  const { read, result } = await initialised({ root, protectedBranch: true });
  const tip = git(root, "rev-list", "forgeline-state");
  await initialised({ root, protectedBranch: true });

  expect(parse(read("forgeline.yml")).state.branch).toBe("forgeline-state");
  expect(git(root, "status", "--porcelain", "--branch", "-uno")).toBe("## main\nA  staged.txt");
  expect(git(root, "ls-tree", "-r", "--name-only", tip)).toBe(".github/workflows/forgeline-state.yml\nREADME.md");
  expect(git(root, "rev-list", "forgeline-state")).toBe(tip);
  followGitSteps(root, result);
  expect(git(origin, "branch", "--format=%(refname:short)")).toBe("forgeline-state\nset-up-forgeline");
});

test("a state branch that only origin has is not created again", async () => {
  const root = newRepository();
  git(newRepository(), "push", "-q", withOrigin(root), "main:forgeline-state");
  const { result } = await initialised({ root, protectedBranch: true });
  expect(git(root, "branch", "--list", "forgeline-state")).toBe("");
  expect(result.nextSteps.join("\n")).not.toContain("git push origin forgeline-state");
});

test("joins bots that the user has already written", async () => {
  const { result } = await initialised({}, { "bots/team/scribe.md": "---\nname: Scribe\n---\nWrite." });
  expect(result.written).toContain("bots/project-worker.md");
});

test.for([
  [
    "settings that would share bots/ unasked",
    {},
    { "bots/a.py": "", "forgeline.yml": "" },
    /definitions: forgeline-bots/,
  ],
  ["settings that would break a build", {}, { "setup.py": "", "forgeline.yml": "" }, /path: forgeline-projects/],
  ["a repository with no free folder", {}, { bots: "", "forgeline-bots/a.py": "" }, /both hold other files/],
  ["definitions in a file", {}, { team: "", "forgeline.yml": "definitions: team" }, /team is a file/],
  ["an address with no ref", { action: "acme/forgeline" }, {}, /owner\/repository@commit/],
  ["an address of two lines", { action: "acme/forgeline@v1\nrun: x" }, {}, /not an Action's address/],
  ["a model with no provider", { model: "gpt" }, {}, /provider:model/],
  ["an unknown provider", { model: "antropic:x" }, {}, /Did you mean "anthropic"/],
  ["an invalid branch name", { stateBranch: "a..b" }, {}, /a branch name that git accepts/],
  ["a state branch among the work branches", { stateBranch: "forgeline" }, {}, /outside "forgeline\/"/],
  ["state on a protected branch", { stateBranch: "main", protectedBranch: true }, {}, /is protected/],
  ["a second state branch", { stateBranch: "b" }, { "forgeline.yml": "state: { branch: a }" }, /on "a", not "b"/],
  ["a newer version's files", {}, { ".github/forgeline/installed.json": '{"version":"99.0.0","files":{}}' }, /older/],
  ["broken settings", {}, { "forgeline.yml": "state: [" }, /forgeline\.yml has errors/],
])("refuses %s, and writes nothing", async ([, options, files, message]) => {
  const root = newRepository(files);
  const error = await initialised({ root, ...options }).catch((error) => error);
  expect(error).toBeInstanceOf(Failure);
  expect(error.message).toMatch(message);
  expect(git(root, "status", "--porcelain") + git(root, "branch")).toBe("* main");
});

test("does not write through a link", async () => {
  const root = newRepository();
  symlinkSync(scratch(), join(root, ".github"));
  await expect(initialised({ root })).rejects.toThrow(".github is a file or a link");
});

test("says so when there is no repository, or no bundle to copy", async () => {
  await expect(initialised({ root: scratch() })).rejects.toThrow("git init");
  const packageDir = standInPackage();
  rmSync(join(packageDir, "dist"), { recursive: true });
  await expect(initialised({ packageDir })).rejects.toThrow("npm run bundle");
});
