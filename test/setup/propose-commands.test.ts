import { expect, test } from "vitest";
import { proposeCommands } from "../../src/setup/propose-commands.ts";
import { scratch, writeFiles } from "../support/scratch.ts";

const manifest = (more) => ({ "package.json": JSON.stringify({ scripts: { test: "vitest" }, ...more }) });
const placeholder = manifest({ scripts: { test: 'echo "Error: no test specified" && exit 1' } });
const pytest = { "pyproject.toml": '[project]\ndependencies = ["pytest"]\n' };
const pip = "python3 -m venv .venv && echo '*' > .venv/.gitignore && .venv/bin/pip install";

test.for([
  ["npm", { ...manifest(), "package-lock.json": "" }, "npm install", "npm test"],
  ["npm with no lock file", manifest({ devDependencies: { a: "1" } }), "npm install --no-package-lock", "npm test"],
  ["npm with nothing to install", manifest(), undefined, "npm test"],
  ["npm's placeholder test", { ...placeholder, "package-lock.json": "" }, "npm install", undefined],
  ["pnpm", { ...manifest(), "pnpm-lock.yaml": "" }, "pnpm install --no-frozen-lockfile", "pnpm test"],
  [
    "a named package manager beside a stray lock file",
    { ...manifest({ packageManager: "npm@11.0.0" }), "yarn.lock": "", "package-lock.json": "" },
    "npm install",
    "npm test",
  ],
  ["Yarn 1", { ...manifest(), "yarn.lock": "" }, "yarn install", "yarn test"],
  ["later Yarn", { ...manifest(), "yarn.lock": "__metadata:\n" }, "yarn install --no-immutable", "yarn test"],
  ["bun", { ...manifest(), "bun.lock": "" }, "bun install", "bun run test"],
  ["uv", { ...pytest, "uv.lock": "" }, "uv sync --locked --all-extras", "uv run --no-sync pytest"],
  ["poetry", { ...pytest, "poetry.lock": "" }, "poetry install", "poetry run pytest"],
  ["a Python package", pytest, `${pip} -e . pytest`, ".venv/bin/python -m pytest"],
  ["pip with no tests", { "requirements.txt": "flask\n" }, `${pip} -r requirements.txt`, undefined],
  ["cargo", { "Cargo.toml": "" }, "cargo fetch", "cargo test"],
  ["Go beside a package.json with no tests", { ...placeholder, "go.mod": "" }, "go mod download", "go test ./..."],
  ["make", { Makefile: "test := 1\ncheck: all\n" }, undefined, "make check"],
  ["npm tested by make", { ...placeholder, "package-lock.json": "", Makefile: "test:\n" }, "npm install", "make test"],
  ["a broken package.json", { "package.json": "{" }, undefined, undefined],
  ["an empty repository", {}, undefined, undefined],
])("proposes commands for %s", ([, files, setup, check]) => {
  const root = scratch();
  writeFiles(root, files);
  expect(proposeCommands(root)).toEqual({ setup, check });
});
