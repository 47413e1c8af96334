import { join } from "node:path";
import type { OwnFolders } from "./own-folders.ts";
import type { Toolchains } from "./toolchains.ts";

export const CA_VARIABLES = [
  "SSL_CERT_FILE",
  "SSL_CERT_DIR",
  "NODE_EXTRA_CA_CERTS",
  "REQUESTS_CA_BUNDLE",
  "CURL_CA_BUNDLE",
  "GIT_SSL_CAINFO",
  "PIP_CERT",
  "CARGO_HTTP_CAINFO",
];

const HARMLESS =
  /^(LANG|LANGUAGE|LC_(ALL|CTYPE|COLLATE|MESSAGES)|TZ|USER|LOGNAME|LD_LIBRARY_PATH|DEVELOPER_DIR|SDKROOT|RUSTUP_TOOLCHAIN|(PYENV|RBENV|(ASDF|MISE)_[A-Z]+)_VERSION)$/;

const CACHES = {
  XDG_CACHE_HOME: "xdg",
  npm_config_cache: "npm",
  pnpm_config_store_dir: "pnpm",
  YARN_GLOBAL_FOLDER: "yarn",
  COREPACK_HOME: "corepack",
  BUN_INSTALL_CACHE_DIR: "bun",
  DENO_DIR: "deno",
  PIP_CACHE_DIR: "pip",
  UV_CACHE_DIR: "uv",
  POETRY_CACHE_DIR: "poetry",
  GOMODCACHE: "go-mod",
  GOCACHE: "go-build",
  NUGET_PACKAGES: "nuget",
  COMPOSER_CACHE_DIR: "composer",
};

export function commandEnvironment(
  real: NodeJS.ProcessEnv,
  toolchains: Toolchains,
  { home, tmp, cache }: OwnFolders,
): Record<string, string> {
  const passed = Object.entries(real).filter(([name]) => HARMLESS.test(name) || CA_VARIABLES.includes(name));
  return {
    LANG: process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8",
    ...Object.fromEntries(passed.filter(([, value]) => value)),
    ...toolchains.variables,
    ...Object.fromEntries(Object.entries(CACHES).map(([name, folder]) => [name, join(cache, folder)])),
    PATH: toolchains.path.join(":"),
    HOME: home,
    TMPDIR: tmp,
    XDG_CONFIG_HOME: join(home, ".config"),
    SHELL: "/bin/bash",
    // Nobody is there to answer a prompt or to end a watch mode.
    CI: "true",
    TERM: "dumb",
    GIT_TERMINAL_PROMPT: "0",
    GIT_CONFIG_NOSYSTEM: "1",
    // Hooks cannot be installed, since .git is read-only.
    HUSKY: "0",
    // Poetry otherwise names an environment after the worktree's path, which differs from job to job.
    POETRY_VIRTUALENVS_IN_PROJECT: "true",
    // Corepack otherwise edits package.json.
    COREPACK_ENABLE_AUTO_PIN: "0",
    // npm's logs repeat its arguments, and would otherwise last in the cache.
    npm_config_logs_dir: join(home, ".npm", "_logs"),
    npm_config_update_notifier: "false",
    // Go otherwise makes its cache read-only, so that it cannot be deleted.
    GOFLAGS: "-modcacherw",
  };
}

export function proxyEnvironment(port: number): Record<string, string> {
  const names = ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy", "YARN_HTTP_PROXY", "YARN_HTTPS_PROXY"];
  const own = "localhost,127.0.0.1,::1";
  const java = ["http", "https"].map((scheme) => `-D${scheme}.proxyHost=127.0.0.1 -D${scheme}.proxyPort=${port}`);
  return {
    ...Object.fromEntries(names.map((name) => [name, `http://127.0.0.1:${port}`])),
    NO_PROXY: own,
    no_proxy: own,
    NODE_USE_ENV_PROXY: "1",
    GRADLE_OPTS: java.join(" "),
    MAVEN_OPTS: [...java, "-Daether.connector.http.useSystemProperties=true"].join(" "),
  };
}

/** For a command with no sandbox, the machine's own proxy settings, unless they hold a login. */
export function machineProxyEnvironment(real: NodeJS.ProcessEnv): Record<string, string> {
  const entries = Object.entries(real).filter(([name]) => /^(https?|no)_proxy$/i.test(name));
  return Object.fromEntries(entries.flatMap(([name, value]) => (value && !value.includes("@") ? [[name, value]] : [])));
}
