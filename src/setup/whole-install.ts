import { existsSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../core/failure.ts";

/** The copy of the Action in a repository leaves out the templates, whose tests that repository's own would pick up. */
export function needWholeInstall(packageDir: string): void {
  if (existsSync(join(packageDir, "bots"))) return;
  throw new Failure(
    `${packageDir} is only a copy of the Action, and this command needs all of Forgeline. Run it with npx from Forgeline's git address, or from a clone.`,
  );
}
