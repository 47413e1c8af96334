import { statSync } from "node:fs";
import picomatch from "picomatch";
import type { Command } from "../../core/definitions.ts";
import { digest } from "../../core/digest.ts";
import { realPaths } from "../../sandbox/paths.ts";
import { fingerprintOf } from "../fingerprint.ts";
import type { Sources, Worktree } from "../workspaces.ts";
import type { ShellOptions } from "./shell.ts";

const LOCKS = "*.lock *.lockb *.lockfile *-lock.json *.lock.json pnpm-lock.yaml npm-shrinkwrap.json go.sum go.work.sum";

const MANIFESTS = `
  package.json pnpm-workspace.yaml .npmrc .pnpmfile.* .yarnrc .yarnrc.yml .yarn/** bunfig.toml deno.json deno.jsonc
  patches/** binding.gyp *.prisma pyproject.toml setup.py setup.cfg Pipfile *requirements*.txt requirements/*.txt uv.toml
  Cargo.toml .cargo/config.toml rust-toolchain* go.mod go.work Gemfile *.gemspec pom.xml *.gradle *.gradle.kts
  *.versions.toml *.csproj *.fsproj Directory.*.props composer.json mix.exs pubspec.yaml
  .nvmrc .node-version .python-version .ruby-version .tool-versions mise.toml`;

const anywhere = (names: string) => picomatch(names.match(/\S+/g)?.map((name) => `**/${name}`) ?? [], { dot: true });

export const isLockFile: (path: string) => boolean = anywhere(LOCKS);
const isManifest = anywhere(`${LOCKS} ${MANIFESTS}`);

const PLAIN_INSTALL =
  /^(npm (ci|install|i)|pnpm (install|i)|yarn( install)?|bun install|cargo fetch|go mod download)( --?[\w=-]+)*$/;

/** With these, an install runs or copies the project's own source. */
const READS_SOURCE =
  /"(pnpm:devPre|pre|post)?(install|prepare|prepublish)"\s*:|"(file:|exec:|\.\.?\/[^"]*\.tgz)|"injected"/;

/** Digests of what a `setup` reads. */
export interface SetupInputs {
  manifests: string;
  /** The manifests alone for a plain install. Any other command may read any source file. */
  all: string;
}

export async function setupInputs(setup: Command, worktree: Worktree, sources: Sources): Promise<SetupInputs> {
  const files = new Map([...sources].filter(([path]) => isManifest(path)));
  const manifests = fingerprintOf(files);
  const isPlain = PLAIN_INSTALL.test(setup.run.trim()) && !(await readsSource(worktree, files));
  return { manifests, all: isPlain ? manifests : fingerprintOf(sources) };
}

async function readsSource(worktree: Worktree, manifests: Sources): Promise<boolean> {
  const named = (pattern: RegExp) => [...manifests].flatMap(([path, { id }]) => (pattern.test(path) ? id : []));
  if (named(/(^|\/)(binding\.gyp|\.pnpmfile\.\w+)$/).length > 0) return true;
  const texts = await worktree.texts(named(/(^|\/)package\.json$/));
  return texts.values().some((text) => READS_SOURCE.test(text));
}

/** Names a package cache. A project with no lock file has its manifests stand in. */
export function packageCacheKey(setup: Command, sources: Sources): string {
  const locks = [...sources].filter(([path]) => isLockFile(path));
  const files = locks.length > 0 ? locks : [...sources].filter(([path]) => isManifest(path));
  return `forgeline-packages-${process.platform}-${process.arch}-${digest(setup, fingerprintOf(new Map(files)))}`;
}

/** All but the source that a command's outcome depends on. A folder's time moves when a program in it is replaced. */
export function surroundings({ machine, settings }: ShellOptions): string {
  const programs = realPaths((machine.env.PATH ?? "").split(":")).map((folder) => [folder, statSync(folder).mtimeMs]);
  return digest(process.platform, process.arch, process.version, programs, settings.setup, settings.sandbox);
}
