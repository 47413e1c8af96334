import { join } from "node:path";
import { build } from "esbuild";
import { MUTANTS, mutated, pathOf } from "./mutants.mjs";

/**
 * Bundles the simulation with the product's source into `folder`, and gives the file. In one bundle a lazy import reads
 * no file, so nothing but the simulation's clock decides what runs next.
 */
export async function bundleSimulation(folder, mutantName) {
  const mutant = MUTANTS[mutantName];
  if (mutantName && !mutant) throw new Error(`There is no mutant ${mutantName}. Use one of: ${Object.keys(MUTANTS)}.`);
  const outfile = join(folder, `${mutantName ?? "product"}.mjs`);
  const plugin = {
    name: "simulation",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /\/work-job\.ts$/ }, () => ({ external: true }));
      onResolve({ filter: /\/send-to-service\.ts$/ }, () => ({ path: join(import.meta.dirname, "world/slack.ts") }));
      onResolve({ filter: /^node:timers\/promises$/ }, () => ({ path: join(import.meta.dirname, "world/timers.ts") }));
      onResolve({ filter: /\/files\/read-file\.ts$/ }, ({ importer }) =>
        importer.endsWith("parse-cache.ts") ? { path: join(import.meta.dirname, "world/read-once.ts") } : undefined,
      );
      onLoad({ filter: /\.ts$/ }, ({ path }) =>
        mutant && path === pathOf(mutant) ? { contents: mutated(mutant), loader: "ts" } : undefined,
      );
    },
  };
  await build({
    entryPoints: [join(import.meta.dirname, "run-seeds.ts")],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    mainFields: ["module", "main"],
    plugins: [plugin],
    logLevel: "error",
    banner: { js: 'import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);' },
  });
  return outfile;
}
