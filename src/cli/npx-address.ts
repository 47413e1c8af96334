import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { PACKAGE_DIR } from "./package-dir.ts";

/**
 * The address that npx fetched this program from, if it did. Then no `forgeline` is on the user's PATH, and
 * `npx forgeline` would run whatever a registry has under that name.
 */
export function npxAddress(): string | undefined {
  const install = dirname(dirname(PACKAGE_DIR));
  const file = join(install, "package.json");
  if (basename(dirname(install)) !== "_npx" || !existsSync(file)) return undefined;
  const { _npx, dependencies } = JSON.parse(readFileSync(file, "utf8"));
  const address: string | undefined = _npx?.packages?.[0] ?? dependencies?.[basename(PACKAGE_DIR)];
  // An address on the web may hold a token.
  return address?.replace(/(?<=https?:\/\/)[^/]*@/, "");
}
