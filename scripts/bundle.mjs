// Builds dist/, or the folder named in the first argument.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const outdir = process.argv[2] ?? "dist";
rmSync(join(outdir, "chunks"), { recursive: true, force: true });

await build({
  entryPoints: { cli: "src/cli/main.ts", action: "src/action/main.ts", post: "src/action/post.ts" },
  outdir,
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  logLevel: "warning",
  // Bundled CommonJS libraries require Node's own modules.
  banner: { js: 'import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);' },
});

// The folder is also copied into users' repositories, whose own package.json may say otherwise.
writeFileSync(join(outdir, "package.json"), '{ "type": "module" }\n');
