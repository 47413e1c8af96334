// Installs every coding engine into .tools/engines, for the tests, with the installer that jobs use.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

const root = resolve(import.meta.dirname, "..");
const scratch = mkdtempSync(join(tmpdir(), "forgeline-"));
try {
  const outfile = join(scratch, "installer.cjs");
  const contents = 'export * from "./engines.ts"; export * from "./install-engine.ts";';
  await build({
    stdin: { contents, resolveDir: join(root, "src/agent/engines") },
    outfile,
    bundle: true,
    platform: "node",
  });
  const { ENGINES, installEngine } = (await import(pathToFileURL(outfile))).default;
  for (const name of Object.keys(ENGINES)) {
    console.log(await installEngine(name, join(root, ".tools/engines"), process.env));
  }
} finally {
  rmSync(scratch, { recursive: true });
}
