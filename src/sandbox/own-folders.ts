import { copyFileSync, existsSync, lstatSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export interface OwnFolders {
  /** Holds `tmp`, and `home` unless that is kept elsewhere. Commands cannot write here. */
  root: string;
  home: string;
  tmp: string;
  cache: string;
}

/** These tools keep logins and settings beside their downloads, so only the downloads go to the cache. */
const LINKED_CACHES = {
  ".cargo/registry": "cargo-registry",
  ".cargo/git": "cargo-git",
  ".m2/repository": "maven",
  ".gradle/caches": "gradle",
  ".gradle/wrapper": "gradle-wrapper",
};

/** Furnishes an empty `root`. Of the cache, which may hold a command's links, it only touches the top. */
export function makeOwnFolders(root: string, cache: string, userHome: string, home = join(root, "home")): OwnFolders {
  const tmp = join(root, "tmp");
  mkdirSync(tmp);
  if (!existsSync(home)) makeHome(home, cache, userHome);
  return { root, home, tmp, cache };
}

function makeHome(home: string, cache: string, userHome: string): void {
  const inHome = (path: string) => {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    return join(home, path);
  };
  for (const [path, name] of Object.entries(LINKED_CACHES)) {
    const target = join(cache, name);
    if (!lstatSync(target, { throwIfNoEntry: false })) mkdirSync(target, { recursive: true });
    symlinkSync(target, inHome(path));
  }
  // Before version 11 pnpm's variable is one of npm's, and npm warns about it.
  writeFileSync(inHome(".config/pnpm/rc"), `store-dir=${join(cache, "pnpm")}\n`);
  const versions = join(userHome, ".tool-versions");
  if (existsSync(versions)) copyFileSync(versions, inHome(".tool-versions"));
}
