import { existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { version } from "../../package.json";
import { DEFAULT_SETTINGS } from "../../src/core/default-settings.ts";
import { upgrade } from "../../src/setup/upgrade.ts";
import { cliIn } from "../support/cli.ts";
import { commitFiles, git, newRepository, writeFiles } from "../support/scratch.ts";
import { ADDRESS, initialised, MAIN, standInPackage } from "./world.ts";

const COPY = ".github/actions/forgeline";
const NEWER = `acme/forgeline@${"b".repeat(40)}`;

/** A repository that init has set up, and a newer package with `changes`. */
async function installed(changes = {}, options = {}) {
  const world = await initialised(options);
  const packageDir = standInPackage();
  writeFiles(packageDir, changes);
  const given = { root: world.root, packageDir, version: "99.0.0", defaultBranch: "main", settings: DEFAULT_SETTINGS };
  function run(more = {}) {
    const { files } = upgrade({ ...given, ...more });
    return Object.fromEntries(files.filter(({ outcome }) => outcome !== "current").map((file) => [file.path, file]));
  }
  return { ...world, packageDir, run };
}

test("refreshes what is unedited, and shows a diff for the rest, with no history to read", async () => {
  const changes = Object.fromEntries(
    ["project-worker", "project-thinker", "task-runner", "scribe"].map((id) => [`bots/${id}.md`, "New\n"]),
  );
  const { root, read, run, packageDir } = await installed(changes);
  rmSync(join(packageDir, "bots/page-manager.md"));
  rmSync(join(root, ".git"), { recursive: true });
  rmSync(join(root, "bots/task-runner.md"));
  const withWindowsLineEnds = read("bots/project-worker.md").replaceAll("\n", "\r\n");
  writeFiles(root, { "bots/project-thinker.md": "Mine\n", "bots/project-worker.md": withWindowsLineEnds });

  const left = {
    "bots/project-thinker.md": { outcome: "edited", diff: expect.stringContaining("-Mine\n+New\n") },
    "bots/task-runner.md": { outcome: "deleted" },
    "bots/page-manager.md": { outcome: "retired" },
  };
  expect(run()).toMatchObject({
    ...left,
    "bots/project-worker.md": { outcome: "refreshed" },
    "bots/scribe.md": { outcome: "added" },
  });
  expect(["worker", "thinker"].map((id) => read(`bots/project-${id}.md`))).toEqual(["New\n", "Mine\n"]);
  expect(Object.keys(run()).sort()).toEqual(Object.keys(left).sort());

  writeFiles(packageDir, { "bots/scribe.md": "Newer\n" });
  expect(run()["bots/scribe.md"].outcome).toBe("refreshed");
});

test("a squad that has moved keeps its record, and the workflow watches its new folder", async () => {
  const { root, read, run } = await installed({ "bots/project-worker.md": "New\n" });
  renameSync(join(root, "bots"), join(root, "squad"));
  rmSync(join(root, "squad/task-runner.md"));
  writeFiles(root, { "squad/project-thinker.md": "Mine\n" });

  expect(run({ settings: { ...DEFAULT_SETTINGS, home: "squad" } })).toMatchObject({
    "squad/project-worker.md": { outcome: "refreshed" },
    "squad/project-thinker.md": { outcome: "edited" },
    "squad/task-runner.md": { outcome: "deleted" },
  });
  expect(read(MAIN)).toContain("- squad/**");
});

test("a copy of the Action is replaced whole, unless it was edited", async () => {
  const { root, read, run, packageDir } = await installed({ "dist/chunks/newer.js": "" });
  rmSync(join(packageDir, "dist/chunks/report.js"));
  expect(Object.keys(run())).toEqual([COPY]);
  expect(["report", "newer"].map((name) => existsSync(join(root, COPY, `dist/chunks/${name}.js`)))).toEqual([
    false,
    true,
  ]);

  writeFiles(root, { [`${COPY}/dist/post.js`]: "mine" });
  expect(run()[COPY]).toMatchObject({ outcome: "edited", diff: expect.stringContaining(`-${COPY}/dist/post.js`) });
  expect(read(`${COPY}/dist/post.js`)).toBe("mine");
});

test("a new address reaches every workflow and AGENTS.md, and an edited workflow keeps its edit", async () => {
  const { root, read, run } = await installed({}, { action: ADDRESS });
  const edited = read(MAIN).replace("ubuntu-latest", "self-hosted");
  writeFiles(root, { [MAIN]: edited, "AGENTS.md": `Before\n\n${read("AGENTS.md")}After\n` });

  expect(run({ action: NEWER })[MAIN]).toMatchObject({ outcome: "edited", repointed: true });
  expect(read(MAIN)).toBe(edited.replace(ADDRESS, NEWER));
  expect(read(".github/workflows/forgeline-sweep.yml")).toContain(NEWER);
  expect(read("AGENTS.md")).toMatch(/^Before\n.*#b{40} shapes.*After\n$/s);
});

test("a file that was there before init counts as edited", async () => {
  const { read, run } = await installed({}, { root: newRepository({ "bots/project-worker.md": "---\n---\nMine" }) });
  expect(run()["bots/project-worker.md"].outcome).toBe("edited");
  expect(read("bots/project-worker.md")).toContain("Mine");
});

test.for([
  ["an older version", { version: "0.0.1" }, {}, /older 0\.0\.1/],
  ["a new version with no address", {}, {}, /Give --action/],
  ["a damaged record", { action: NEWER }, { ".github/forgeline/installed.json": "<<<<<<<" }, /is damaged/],
])("refuses %s, and writes nothing", async ([, options, files, message]) => {
  const { root, run } = await installed({ "bots/project-worker.md": "New" }, { action: ADDRESS });
  commitFiles(root, files);
  expect(() => run(options)).toThrow(message);
  expect(git(root, "status", "--porcelain")).toBe("");
});

test("the command passes on a new key, writes nothing in a dry run, and refuses state of a newer format", async () => {
  const cli = cliIn(newRepository());
  expect((await cli.json("upgrade")).suggested).toEqual(["forgeline init"]);
  await cli.ok("init", "--action", ADDRESS);
  cli.commit({ "forgeline.yml": "setup: { run: make, secrets: [NPM_TOKEN] }\n" });

  expect((await cli.run(["upgrade", "--dry-run"])).stdout).toContain(`Would refresh\n  ${MAIN}`);
  expect(cli.git("status", "--porcelain")).toBe("");
  expect(await cli.ok("upgrade")).toMatchObject({ version, format: 1, action: ADDRESS });
  expect(cli.read(MAIN)).toContain("secrets.NPM_TOKEN");

  cli.commit({ "projects/_forgeline/control.md": "---\nformat: 99\n---\n" });
  expect((await cli.json("upgrade", "--action", NEWER)).error).toContain("format 99");
  expect(cli.git("status", "--porcelain")).toBe("");
});
