import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { shellWord } from "../core/shell-word.ts";
import { npxAddress } from "./npx-address.ts";
import { PACKAGE_DIR } from "./package-dir.ts";

/** What the user types to run this program. Neither npx nor a copy of the Action puts `forgeline` on the PATH. */
export function programName(): string {
  const address = npxAddress();
  if (address) return `npx ${shellWord(address)}`;
  const isCopy = !existsSync(join(PACKAGE_DIR, "package.json"));
  return isCopy ? `node ${shellWord(relative(".", join(PACKAGE_DIR, "dist/cli.js")))}` : "forgeline";
}
