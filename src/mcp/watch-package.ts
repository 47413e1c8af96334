import { readFileSync } from "node:fs";
import { version } from "../../package.json";
import { EXIT, Failure } from "../core/failure.ts";

/** Gives a function that throws once the CLI on disk is another build. It names its chunks by their hashes. */
export function watchPackage(cli: string): () => void {
  const started = readFileSync(cli, "utf8");
  return () => {
    if (contentOf(cli) === started) return;
    throw new Failure(
      `Version skew: this server is Forgeline ${version}, and ${cli} has been replaced or removed since it started. Nothing was done. Restart the MCP server.`,
      { exit: EXIT.conflict },
    );
  };
}

function contentOf(file: string): string | undefined {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return undefined;
  }
}
