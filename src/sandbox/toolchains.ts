import { basename, dirname, isAbsolute, join } from "node:path";
import { isWithin, namesIn, realPath, realPaths } from "./paths.ts";

interface Toolchain {
  /** The variable that moves its folder. */
  variable?: string;
  /** Its usual folders, from the home folder. */
  folders?: string[];
  /** The only parts to show, where the folder also holds credentials or caches. */
  only?: string[];
  /** Commands get a value of their own for the variable. */
  redirected?: true;
}

const TOOLCHAINS: Toolchain[] = [
  { variable: "NVM_DIR", folders: [".nvm", ".config/nvm"], only: ["versions", "alias", "nvm.sh", "nvm-exec"] },
  { variable: "FNM_DIR", folders: [".local/share/fnm", ".fnm", "Library/Application Support/fnm"] },
  { variable: "VOLTA_HOME", folders: [".volta"] },
  { variable: "PNPM_HOME", folders: [".local/share/pnpm", "Library/pnpm"], redirected: true },
  { folders: ["setup-pnpm"] },
  { variable: "BUN_INSTALL", folders: [".bun"], only: ["bin", "install/global/node_modules"], redirected: true },
  { variable: "PYENV_ROOT", folders: [".pyenv"] },
  { variable: "UV_PYTHON_INSTALL_DIR", folders: [".local/share/uv/python"] },
  { folders: [".local/share/uv/tools"] },
  { variable: "PIPX_HOME", folders: [".local/share/pipx", ".local/pipx"], only: ["venvs", "shared"], redirected: true },
  { variable: "RUSTUP_HOME", folders: [".rustup"] },
  { variable: "CARGO_HOME", folders: [".cargo"], only: ["bin"], redirected: true },
  { variable: "GOROOT" },
  { variable: "RBENV_ROOT", folders: [".rbenv"], only: ["bin", "libexec", "shims", "versions", "version", "rbenv.d"] },
  { variable: "MISE_DATA_DIR", folders: [".local/share/mise"] },
  { variable: "ASDF_DATA_DIR", folders: [".asdf"] },
  { variable: "ASDF_DIR" },
  { variable: "SDKMAN_DIR", folders: [".sdkman"], only: ["bin", "candidates", "libexec", "src"] },
  { variable: "JAVA_HOME" },
  { variable: "DOTNET_ROOT" },
  { variable: "ANDROID_HOME" },
];

/** What an installation keeps beside its `bin`. Its `etc` and `var` are left out. */
const PREFIX_PARTS = "lib lib64 libexec include share pyvenv.cfg src pkg api go.env VERSION Cellar opt".split(" ");

/** Where a package manager looks for a login, from an installation's folder. */
const CREDENTIAL_FILES = "etc/npmrc etc/gitconfig etc/pip.conf pip.conf .npmrc .condarc".split(" ");

export interface Toolchains {
  readable: string[];
  credentialFiles: string[];
  variables: Record<string, string>;
  /** The real folders on PATH. */
  path: string[];
}

/** Finds the toolchains on this machine, apart from those in `hidden`. */
export function findToolchains(env: NodeJS.ProcessEnv, home: string, hidden: string[]): Toolchains {
  const cache = realPaths([env.RUNNER_TOOL_CACHE, "/opt/hostedtoolcache"]);
  const isShowable = (folder: string) => {
    const real = isAbsolute(folder) ? realPath(folder) : undefined;
    if (!real || isWithin(home, real) || real === join(home, ".local")) return false;
    return cache.some((root) => isWithin(real, root)) || !hidden.some((root) => isWithin(real, root));
  };

  const readable = [...cache];
  const roots: string[] = [];
  const variables: Record<string, string> = {};
  for (const { variable, folders = [], only = [""], redirected } of TOOLCHAINS) {
    const root = [(variable && env[variable]) || "", ...folders.map((folder) => join(home, folder))].find(isShowable);
    if (!root) continue;
    roots.push(root);
    readable.push(...only.map((part) => join(root, part)));
    if (variable && !redirected) variables[variable] = root;
  }

  const path = realPaths((env.PATH ?? "/usr/local/bin:/usr/bin:/bin").split(":").filter(isShowable));
  const prefixes: string[] = [];
  for (const folder of [...path, dirname(process.execPath)].filter(isShowable)) {
    if (!/^(s?bin|shims)$/.test(basename(folder))) continue;
    readable.push(folder);
    const prefix = dirname(folder);
    if (!isShowable(prefix)) continue;
    prefixes.push(prefix);
    if (isInstallation(prefix)) readable.push(...PREFIX_PARTS.map((part) => join(prefix, part)));
  }

  const installations = [...prefixes, ...[...roots, ...cache].flatMap((root) => versionsIn(root, 3))];
  const credentialFiles = installations.flatMap((folder) => CREDENTIAL_FILES.map((file) => join(folder, file)));
  return { readable, credentialFiles, variables, path };
}

/** A project's `bin` can be on PATH too, and its source is not for other projects' commands. */
function isInstallation(prefix: string): boolean {
  const names = namesIn(prefix);
  return names.includes("Cellar") || !names.includes(".git");
}

const VERSION_FOLDER = /^(v?\d.*|(node-)?versions|installs?|installation|tools|image|node(js)?|python|x64|arm64)$/i;

/** A version manager's folder and the installations in it, such as `versions/node/v22.1.0`. */
function versionsIn(folder: string, depth: number): string[] {
  const names = depth < 0 ? [] : namesIn(folder).filter((name) => VERSION_FOLDER.test(name));
  return [folder, ...names.flatMap((name) => versionsIn(join(folder, name), depth - 1))];
}
