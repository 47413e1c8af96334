import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

export interface ProposedCommands {
  setup?: string;
  check?: string;
}

interface Files {
  has(name: string): boolean;
  /** Empty when the file is missing. */
  text(name: string): string;
}

/** Guesses from the files at the root. The first toolchain with tests wins, or else the first that is there. */
export function proposeCommands(root: string): ProposedCommands {
  const has = (name: string) => existsSync(join(root, name));
  const files = { has, text: (name: string) => (has(name) ? readFileSync(join(root, name), "utf8") : "") };
  const found = [node, cargo, go, python].flatMap((toolchain) => toolchain(files) ?? []);
  return found.find(({ check }) => check) ?? { setup: found.find(({ setup }) => setup)?.setup, check: make(files) };
}

function node(files: Files): ProposedCommands | undefined {
  let manifest: { packageManager?: unknown; scripts?: { test?: unknown }; [key: string]: unknown };
  try {
    manifest = { ...JSON.parse(files.text("package.json")) };
  } catch {
    return undefined;
  }
  const test = manifest.scripts?.test;
  const hasTests = typeof test === "string" && test.trim() !== "" && !test.includes("no test specified");
  const propose = (setup: string | undefined, check: string) => ({ setup, check: hasTests ? check : undefined });
  const uses = (manager: string, ...locks: string[]) =>
    manifest.packageManager ? String(manifest.packageManager).startsWith(`${manager}@`) : locks.some(files.has);

  // Each may update the lock file, or a bot could never add a dependency.
  if (uses("pnpm", "pnpm-lock.yaml")) return propose("pnpm install --no-frozen-lockfile", "pnpm test");
  if (uses("bun", "bun.lock", "bun.lockb")) return propose("bun install", "bun run test");
  if (uses("yarn", "yarn.lock")) {
    const isBerry = files.text("yarn.lock").includes("__metadata:");
    return propose(`yarn install${isBerry ? " --no-immutable" : ""}`, "yarn test");
  }
  if (["package-lock.json", "npm-shrinkwrap.json"].some(files.has)) return propose("npm install", "npm test");
  // A lock file that setup wrote would end up in the bot's diff.
  const needsInstall = manifest.dependencies || manifest.devDependencies || manifest.workspaces;
  return propose(needsInstall ? "npm install --no-package-lock" : undefined, "npm test");
}

function cargo(files: Files): ProposedCommands | undefined {
  return files.has("Cargo.toml") ? { setup: "cargo fetch", check: "cargo test" } : undefined;
}

function go(files: Files): ProposedCommands | undefined {
  return files.has("go.mod") ? { setup: "go mod download", check: "go test ./..." } : undefined;
}

function python(files: Files): ProposedCommands | undefined {
  const requirements = ["requirements.txt", "requirements-dev.txt"].filter(files.has);
  const usesPytest =
    ["pytest.ini", "conftest.py", "tests/conftest.py"].some(files.has) ||
    ["pyproject.toml", "setup.cfg", "tox.ini", ...requirements].some((name) => files.text(name).includes("pytest"));
  const propose = (setup: string, check: string) => ({ setup, check: usesPytest ? check : undefined });

  if (files.has("uv.lock")) return propose("uv sync --locked --all-extras", "uv run --no-sync pytest");
  if (files.has("poetry.lock")) return propose("poetry install", "poetry run pytest");
  const isPackage = files.has("setup.py") || /^\[project\]/m.test(files.text("pyproject.toml"));
  const wanted = [...requirements.map((name) => `-r ${name}`), ...(isPackage ? ["-e ."] : [])];
  if (wanted.length === 0) return undefined;
  if (usesPytest) wanted.push("pytest");
  // The environment ignores itself, which keeps it out of the bot's diff.
  const setup = `python3 -m venv .venv && echo '*' > .venv/.gitignore && .venv/bin/pip install ${wanted.join(" ")}`;
  return propose(setup, ".venv/bin/python -m pytest");
}

function make(files: Files): string | undefined {
  const target = ["test", "check"].find((name) => new RegExp(`^${name}\\s*:(?!:?=)`, "m").test(files.text("Makefile")));
  return target && `make ${target}`;
}
