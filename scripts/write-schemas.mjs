import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

/** Writes the JSON Schemas. Node 20 cannot import TypeScript, so their maker is bundled first. */
export async function writeSchemas(folder) {
  // From here the bundle finds the packages that it imports.
  const outfile = resolve(`node_modules/.cache/json-schemas-${process.pid}.mjs`);
  await build({
    entryPoints: ["scripts/json-schemas.ts"],
    outfile,
    bundle: true,
    packages: "external",
    format: "esm",
    platform: "node",
  });
  const { jsonSchemas } = await import(pathToFileURL(outfile)).finally(() => rmSync(outfile));
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(jsonSchemas())) writeFileSync(join(folder, name), text);
}
