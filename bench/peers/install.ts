import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const PACKAGES = {
  backlog: { "backlog.md": "1.52.0" },
  langgraph: {
    "@langchain/core": "1.5.7",
    "@langchain/langgraph": "1.8.2",
    "@langchain/langgraph-checkpoint-sqlite": "1.0.4",
  },
  tokenizer: { "gpt-tokenizer": "4.1.2" },
};

/** Installs the packages when they are first needed, outside the project's own dependencies, and gives the folder. */
export function install(name: keyof typeof PACKAGES): string {
  // LangGraph's SQLite is compiled for one version of Node.
  const dir = resolve(".tools/peers", `${name}-${process.versions.modules}`);
  if (existsSync(join(dir, "installed"))) return dir;
  console.error(`Installing ${Object.keys(PACKAGES[name]).join(", ")} in ${dir}.`);
  mkdirSync(dir, { recursive: true });
  const manifest = { private: true, dependencies: PACKAGES[name], allowScripts: { "better-sqlite3": true } };
  writeFileSync(join(dir, "package.json"), JSON.stringify(manifest));
  const env = {
    ...process.env,
    npm_config_build_from_source: "true",
    npm_config_nodedir: join(process.execPath, "../.."),
  };
  execFileSync("npm", ["install", "--no-audit", "--no-fund"], { cwd: dir, env, stdio: "pipe" });
  writeFileSync(join(dir, "installed"), "");
  return dir;
}
