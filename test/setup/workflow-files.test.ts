import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { readSettings } from "../../src/files/settings.ts";
import { passedKeys } from "../../src/setup/model-keys.ts";
import { workflowFiles } from "../../src/setup/workflow-files.ts";
import { git, writeFiles } from "../support/scratch.ts";
import { needTool } from "../support/tools.ts";
import { ADDRESS, initialised, MAIN } from "./world.ts";

const OWN = resolve(import.meta.dirname, "../..");

function expectLintToPass(context, cwd) {
  const files = readdirSync(join(cwd, ".github/workflows")).map((name) => `.github/workflows/${name}`);
  for (const [name, ...flags] of [["actionlint"], ["zizmor", "--offline", "--strict-collection"]]) {
    const { status, stdout, stderr } = spawnSync(needTool(context, name), [...flags, ...files], {
      cwd,
      encoding: "utf8",
    });
    expect(status, stdout + stderr).toBe(0);
  }
}

test.for([
  ["a pinned address", { action: ADDRESS }],
  ["a tag", { action: "acme/forgeline@v1" }],
  ["a copy", {}],
  ["a state branch", { protectedBranch: true }],
  [
    "odd names and a key of the user's own",
    { defaultBranch: "c++,main", stateBranch: "2027" },
    {
      "forgeline.yml":
        'state: { path: ops/work }\nproviders: { x: { base_url: "http://127.0.0.1:9", api_key_env: X_KEY } }',
    },
  ],
])("the workflows for %s pass actionlint and zizmor", async ([, options, files], context) => {
  const { root, result } = await initialised(options, files);
  const path = ".github/workflows/forgeline-state.yml";
  if (result.stateBranch) writeFiles(root, { [path]: git(root, "show", `${result.stateBranch}:${path}`) });
  expectLintToPass(context, root);
});

test("the workflows ask for the least permissions, and only the sweep has a schedule", async () => {
  const { read } = await initialised({ action: ADDRESS });
  const [main, sweep, pulls] = ["", "-sweep", "-pull-requests"].map((name) =>
    parse(read(`.github/workflows/forgeline${name}.yml`)),
  );
  expect(main.jobs.tick.permissions).toEqual({
    contents: "write",
    issues: "write",
    "pull-requests": "write",
    actions: "read",
    checks: "read",
    statuses: "read",
  });
  expect(pulls.jobs["forgeline-wake"].permissions).toEqual({ contents: "write" });
  expect(main.jobs.tick.steps).toHaveLength(1);
  expect(sweep.jobs.tick.steps).toEqual(main.jobs.tick.steps);
  expect(Object.keys(sweep.on)).toEqual(["schedule"]);
  expect(main.on).not.toHaveProperty("schedule");
  expect(main).not.toHaveProperty("concurrency");
});

test("a branch's name is not read as a pattern", async () => {
  const { read } = await initialised({ defaultBranch: "c++,main" });
  expect(parse(read(MAIN)).on.push.branches).toEqual(["c\\+\\+,main"]);
  expect(parse(read(MAIN)).jobs.tick.steps[0].with.ref).toBe("refs/heads/c++,main");
});

// After a change to the generator, `npx vitest run test/setup/workflow-files -u` rewrites them.
test("this repository's own Forgeline workflows are what the generator writes", async () => {
  const { value: settings, problems } = readSettings("forgeline.yml", readFileSync(join(OWN, "forgeline.yml")));
  expect(problems).toEqual([]);
  const source = { kind: "local", uses: "./", checkout: "dist" };
  const files = workflowFiles({
    home: "bots",
    source,
    defaultBranch: "main",
    statePath: settings.state.path,
    keys: passedKeys(settings),
  });
  for (const [path, text] of Object.entries(files)) await expect(text).toMatchFileSnapshot(join(OWN, path));
});

test("this repository's own workflows pass actionlint and zizmor", (context) => expectLintToPass(context, OWN));
