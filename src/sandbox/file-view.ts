import { lstatSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { CA_VARIABLES } from "./environment.ts";
import { isWithin, realPath, realPaths } from "./paths.ts";
import type { SandboxOptions } from "./sandbox.ts";
import { systemFiles } from "./system-files.ts";
import { findToolchains, type Toolchains } from "./toolchains.ts";

/** The rule with the longest path decides, and what no rule covers is hidden. Paths are real. */
export interface FileRule {
  path: string;
  access: "read" | "write" | "hidden";
}

export interface FileView {
  /** Each rule follows those for the folders that hold it. */
  rules: FileRule[];
  /** Other names for what the rules show, such as /bin for /usr/bin. */
  links: { path: string; target: string }[];
}

export function userHome(env: NodeJS.ProcessEnv): string {
  return realPath(env.HOME ?? homedir()) ?? "/nonexistent";
}

/** The folders on PATH whose programs a command can start. npx and npm scripts add some that no sandbox shows. */
export function usablePath({ settings, env, hide = [] }: Pick<SandboxOptions, "settings" | "env" | "hide">): string[] {
  const { path, readable } = findToolchains(env, userHome(env), realPaths([...hide, ...runnerFolders(env)]));
  const shown = realPaths([...systemFiles(), ...readable]);
  return path.filter((folder) => settings.kind === "none" || shown.some((root) => isWithin(folder, root)));
}

/** What every command of one sandbox sees, before any of them has run. */
export function planFiles(options: SandboxOptions, writable: string[]): { view: FileView; toolchains: Toolchains } {
  const { env, dir } = options;
  const home = userHome(env);
  const hidden = realPaths([...(options.hide ?? []), ...runnerFolders(env)]);
  const toolchains = findToolchains(env, home, [...hidden, ...writable]);
  const bin = realPaths([options.binDir]);
  toolchains.path.unshift(...bin);
  const readable = [...(options.readable ?? []), ...bin];
  const shown = [
    ...systemFiles(),
    ...toolchains.readable,
    ...CA_VARIABLES.flatMap((name) => env[name] || []),
    ...readable,
    process.execPath,
  ].map((path) => resolve(path));

  const git = join(dir, ".git");
  const hasGit = lstatSync(git, { throwIfNoEntry: false })?.isSymbolicLink() === false;
  const concealed = realPaths([home, tmpdir(), ...toolchains.credentialFiles]);
  // Of two rules for one path, the later wins.
  const access = new Map<string, FileRule["access"]>([
    ...realPaths(shown).map((path) => [path, "read"] as const),
    ...[...concealed, ...hidden].map((path) => [path, "hidden"] as const),
    ...realPaths(readable).map((path) => [path, "read"] as const),
    ...writable.map((path) => [path, "write"] as const),
    ...(hasGit ? [[git, "read"] as const] : []),
    ...(hasGit && realPath(join(git, "config")) ? [[join(git, "config"), "hidden"] as const] : []),
  ]);

  const rules: FileRule[] = [];
  for (const [path, wanted] of [...access].sort(([a], [b]) => a.length - b.length)) {
    if (path !== "/" && wanted !== accessTo(path, rules)) rules.push({ path, access: wanted });
  }
  const links: FileView["links"] = [];
  for (const path of shown.sort((a, b) => a.length - b.length)) {
    const target = realPath(path);
    const isThere = accessTo(path, rules) !== "hidden" || links.some((link) => isWithin(path, link.path));
    if (target && target !== path && !isThere) links.push({ path, target });
  }
  return { view: { rules, links }, toolchains };
}

function accessTo(path: string, rules: FileRule[]): FileRule["access"] {
  return rules.findLast((rule) => isWithin(path, rule.path))?.access ?? "hidden";
}

function runnerFolders(env: NodeJS.ProcessEnv): (string | undefined)[] {
  // A runner starts an action with the Node that it ships in its own folder, beside its credentials.
  const installation = /^(.+)\/externals[^/]*\/node[^/]*\/bin\/node$/.exec(process.execPath)?.[1];
  const files = [env.GITHUB_ENV, env.GITHUB_EVENT_PATH].map((file) => file && dirname(file));
  return [installation, env.RUNNER_TEMP, env.RUNNER_WORKSPACE, env.GITHUB_WORKSPACE, ...files];
}
