import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Under the root folder, for what stays on this machine. */
export const PRIVATE_FOLDER = ".forgeline";

/** A folder of our own making ignores itself, so the user's `.gitignore` needs no change. */
export function makeIgnoredFolder(folder: string): void {
  if (existsSync(folder)) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, ".gitignore"), "*\n");
}
