// Builds dist/, or the folder named in the first argument.
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { groupChunks } from "./group-chunks.mjs";
import { jsonSchemas } from "./json-schemas.ts";
import { lateHashing, lightLock, lightMatter, lightMcp, lightToolkit } from "./trim-libraries.mjs";
import { writeCommonJs } from "./write-commonjs.mjs";
import { writeLicences } from "./write-licences.mjs";

const outdir = process.argv[2] ?? "dist";
rmSync(join(outdir, "chunks"), { recursive: true, force: true });

const forNode = {
  metafile: true,
  write: false,
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  platform: "node",
  // The Action runs on the newest Node that GitHub has for it.
  target: "node24",
  mainFields: ["module", "main"],
  logLevel: "warning",
};

// In shared chunks the MCP server would also load every part of the SDK and of Zod that other code uses.
const mcp = await build({
  ...forNode,
  entryPoints: ["src/mcp/serve-tools.ts"],
  entryNames: "chunks/[name]-[hash]",
  plugins: [lightMcp],
});
const importer = await build({ ...forNode, entryPoints: ["src/agent/extensions/import-module.ts"] });
const apart = {
  name: "apart",
  setup({ onResolve }) {
    const path = `./${basename(Object.keys(mcp.metafile.outputs)[0])}`;
    onResolve({ filter: /\/mcp\/serve-tools\.ts$/ }, () => ({ path, external: true }));
    onResolve({ filter: /\/import-module\.ts$/ }, () => ({ path: "../import-module.js", external: true }));
  },
};

const split = {
  ...forNode,
  entryPoints: {
    "chunks/run-cli": "src/cli/run-cli.ts",
    action: "src/action/main.ts",
    post: "src/action/post.ts",
    index: "src/index.ts",
  },
  chunkNames: "chunks/[name]-[hash]",
  splitting: true,
};
const plugins = [lightToolkit, lightMcp, lightLock, lightMatter, lateHashing, apart];
const { inputs } = (await build({ ...split, minify: false, plugins })).metafile;
const program = await build({ ...split, plugins: [...plugins, groupChunks(inputs)] });
const chunks = await writeCommonJs([...mcp.outputFiles, ...program.outputFiles]);
const cli = await build({
  ...forNode,
  entryPoints: { cli: "src/cli/main.ts" },
  format: "cjs",
  define: { BUILD: JSON.stringify(hash("sha1", chunks.join()).slice(0, 12)), "import.meta.dirname": "__dirname" },
});
await writeCommonJs([...cli.outputFiles, ...importer.outputFiles], { keepImports: true });

// The board's script and style run in a browser. `forgeline board` copies them into its page.
const page = await build({
  metafile: true,
  entryPoints: ["src/board/page/main.tsx", "src/board/page/page.css"],
  outdir: join(outdir, "board"),
  entryNames: "page",
  bundle: true,
  minify: true,
  target: "es2023",
  logLevel: "warning",
});

writeLicences(join(outdir, "LICENSES.txt"), [program.metafile, mcp.metafile, page.metafile]);
mkdirSync(join(outdir, "schemas"), { recursive: true });
for (const [name, text] of Object.entries(jsonSchemas())) writeFileSync(join(outdir, "schemas", name), text);

// These files' signatures name only each other, so the declarations need no other package.
const declared = ["index", "library/types", "library/log", "library/open-router-llm"].map((name) => `src/${name}.ts`);
execFileSync(
  process.execPath,
  [
    "node_modules/typescript/bin/tsc",
    ...[
      "--ignoreConfig",
      "--noCheck",
      "--noResolve",
      "--isolatedDeclarations",
      "--declaration",
      "--emitDeclarationOnly",
    ],
    ...["--rootDir", "src", "--outDir", outdir, ...declared],
  ],
  { stdio: "inherit" },
);

// The folder is also copied into users' repositories, whose own package.json may say otherwise.
writeFileSync(join(outdir, "package.json"), '{ "type": "commonjs" }\n');
