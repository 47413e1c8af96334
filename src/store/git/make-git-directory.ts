import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Does what `git init --template=` does, with no process. It gives false if the repository was there. */
export function makeGitDirectory(dir: string, { bare }: { bare: boolean }): boolean {
  if (existsSync(join(dir, "HEAD"))) return false;
  for (const folder of ["objects", "refs", "info"]) mkdirSync(join(dir, folder), { recursive: true });
  writeFileSync(join(dir, "config"), `[core]\n\trepositoryformatversion = 0\n\tbare = ${bare}\n`);
  writeFileSync(join(dir, "HEAD"), "ref: refs/heads/main\n");
  return true;
}
