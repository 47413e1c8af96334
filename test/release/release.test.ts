import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { originOf } from "../support/cli.ts";
import { GIT_ENV, newRepository, PACKAGE } from "../support/scratch.ts";

const SCRIPT = resolve(import.meta.dirname, "../../scripts/tag-release.mjs");
const filesOf = (version: string) => ({
  "package.json": JSON.stringify({ version }),
  "CHANGELOG.md": "# Changelog\n\n## 1.1.0\n\nMore.\n\n## 1.0.0 (first)\n\nAll of it.\n",
});

test("a release is tagged once, and takes the major tag along", () => {
  const origin = originOf(newRepository(filesOf("1.0.0")));
  const clone = origin.clone();
  const release = () =>
    spawnSync(process.execPath, [SCRIPT], { cwd: clone.dir, env: { ...process.env, ...GIT_ENV }, encoding: "utf8" });
  const tags = () => origin.git("rev-parse", "v1.0.0", "v1").split("\n");
  const first = clone.git("rev-parse", "HEAD");
  expect([release().stdout, release().status, tags()]).toEqual(["All of it.\n", 0, [first, first]]);

  clone.commit({ "more.txt": "More." });
  expect(release().stderr).toMatch(/v1.0.0 is already another commit/);
  clone.commit(filesOf("1.2.0"));
  expect(release().stderr).toMatch(/no "## 1.2.0"/);
  expect(tags()).toEqual([first, first]);

  clone.commit(filesOf("1.1.0"));
  expect([release().stdout, tags()]).toEqual(["More.\n", [first, clone.git("rev-parse", "HEAD")]]);
});

test("dist/ carries the licences of what it bundles, and of nothing else", () => {
  const licences = readFileSync(join(PACKAGE, "dist/LICENSES.txt"), "utf8");
  for (const name of ["yaml", "@octokit/rest", "ai", "preact"])
    expect(licences).toMatch(new RegExp(`^${name} \\d`, "m"));
  expect(licences).toMatch(
    /Permission is hereby granted.*Apache License|Apache License.*Permission is hereby granted/s,
  );
  expect(licences).not.toMatch(/^vitest \d/m);
});
