import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Sources, Worktree } from "../workspaces.ts";

/** The last pnpm that writes each old format of lock file. */
const PNPM_FOR_LOCK: Record<string, string> = { 5: "7", 6: "8" };

/**
 * Fills `bin` with stand-ins for the pnpm and Yarn that the machine lacks. Each installs the project's version into
 * the cache when first called, which `setup` has the network for. That takes npm, which unlike Corepack every Node has.
 */
export async function provideManagers(
  bin: string,
  worktree: Worktree,
  sources: Sources,
  path: string[],
): Promise<void> {
  const idOf = (file: string) => sources.get(file)?.id ?? [];
  const texts = await worktree.texts(["package.json", "pnpm-lock.yaml", "yarn.lock", ".yarnrc.yml"].flatMap(idOf));
  const text = (file: string) => texts.get(sources.get(file)?.id ?? "") ?? "";
  const [, manager, version] = /"packageManager"\s*:\s*"(\w+)@(\d[\w.-]*)/.exec(text("package.json")) ?? [];
  const pinned = (name: string) => (manager === name ? version : undefined);
  const has = (name: string) => path.some((folder) => existsSync(join(folder, name)));

  const lockFormat = /^lockfileVersion: '?(\d+)/.exec(text("pnpm-lock.yaml"))?.[1] ?? "";
  const pnpm = pinned("pnpm") ?? PNPM_FOR_LOCK[lockFormat] ?? "10";
  const yarn = pinned("yarn") ?? (text("yarn.lock").includes("__metadata:") ? "4" : "1");
  // Yarn 1, which hosted runners have, starts a later one only if the project holds it.
  const isClassic = /^1\b/.test(yarn) || /^yarnPath:/m.test(text(".yarnrc.yml"));
  const packages = {
    pnpm: has("pnpm") ? undefined : `pnpm@${pnpm}`,
    yarn: isClassic ? !has("yarn") && `yarn@${/^1\b/.test(yarn) ? yarn : 1}` : `@yarnpkg/cli-dist@${yarn}`,
  };

  await mkdir(bin, { recursive: true });
  for (const [name, spec] of Object.entries(packages)) {
    await rm(join(bin, name), { force: true });
    if (spec && sources.has("package.json")) await writeFile(join(bin, name), standIn(name, spec), { mode: 0o755 });
  }
}

const standIn = (name: string, spec: string) => `#!/bin/sh
folder="$XDG_CACHE_HOME/forgeline/${spec}"
program="$folder/node_modules/.bin/${name}"
[ -x "$program" ] || npm install --prefix "$folder" --globalconfig "$PWD/.npmrc" \\
  --no-save --no-audit --no-fund --loglevel=error "${spec}" >&2 </dev/null || exit
exec "$program" "$@"
`;
