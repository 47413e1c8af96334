import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { namesIn } from "../../sandbox/paths.ts";

const KEPT_MS = 7 * 24 * 3_600_000;

/** The output of commands that passed on this machine, by key. */
export function passes(cacheRoot: string) {
  const folder = join(cacheRoot, "passes");
  return {
    recall: (key: string) => readFile(join(folder, key), "utf8").catch(() => undefined),
    async record(key: string, output: string): Promise<void> {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      const draft = join(folder, randomUUID());
      await writeFile(draft, output);
      await rename(draft, join(folder, key));
      for (const file of namesIn(folder).map((name) => join(folder, name))) {
        const found = await stat(file).catch(() => undefined);
        if (found && Date.now() - found.mtimeMs > KEPT_MS) await rm(file, { force: true });
      }
    },
  };
}
