import { dirname, join } from "node:path";
import type { Script } from "node:vm";
import { cacheHome } from "../../files/cache-home.ts";

const fs = process.getBuiltinModule("node:fs");

const OTHER_BUILDS_KEPT_MS = 30 * 86_400_000;

export interface BytecodeCache {
  read(chunk: string): Buffer | undefined;
  /** Each command calls other functions, so its first run adds them. */
  keep(command: string, scripts: Map<string, Script>): void;
}

/** One folder for each build and Node. It may be missing or read-only, which only costs time. */
export function bytecodeCache(build: string): BytecodeCache {
  const folder = () => join(cacheHome(process.env), "code", `${build}-${process.version}-${process.arch}`);
  const own = attempt(() => (fs.existsSync(folder()) && isOwn(folder()) ? folder() : undefined));

  return {
    read: (chunk) => (own ? attempt(() => fs.readFileSync(`${own}/${chunk}`)) : undefined),
    keep(command, scripts) {
      const isWhole = scripts.values().every((script) => script.cachedDataRejected === false);
      if (!isWhole || !fs.existsSync(`${own}/${command}`)) attempt(() => save(folder(), command, scripts));
    },
  };
}

function save(folder: string, command: string, scripts: Map<string, Script>): void {
  if (!isOwn(folder)) return;
  if (fs.mkdirSync(folder, { recursive: true, mode: 0o700 })) dropOldBuilds(dirname(folder));
  // A home folder may itself be a repository.
  fs.writeFileSync(join(folder, ".gitignore"), "*\n");
  for (const [chunk, script] of scripts) {
    // V8 takes bytecode on trust, so not even a power cut may leave half a file.
    const draft = join(folder, `${chunk}.${process.pid}`);
    fs.writeFileSync(draft, script.createCachedData(), { flush: true });
    fs.renameSync(draft, join(folder, chunk));
  }
  fs.writeFileSync(join(folder, command), "");
}

/** It is code, so another user's is neither run nor added to: `sudo` may keep HOME. */
function isOwn(path: string): boolean {
  const found = fs.statSync(path, { throwIfNoEntry: false });
  return found ? found.uid === process.geteuid?.() : isOwn(dirname(path));
}

function dropOldBuilds(home: string): void {
  for (const folder of fs.readdirSync(home).map((name) => join(home, name))) {
    if (fs.statSync(folder).mtimeMs < Date.now() - OTHER_BUILDS_KEPT_MS) fs.rmSync(folder, { recursive: true });
  }
}

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
