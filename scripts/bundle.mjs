// Builds dist/, or the folder named in the first argument.
import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { build } from "esbuild";
import { writeLicences } from "./write-licences.mjs";
import { writeSchemas } from "./write-schemas.mjs";

const outdir = process.argv[2] ?? "dist";
rmSync(join(outdir, "chunks"), { recursive: true, force: true });

/** Both toolkit packages import an HTTP client of their own, of over 400 kB, for functions that Forgeline never calls. */
const lightToolkit = {
  name: "light-toolkit",
  setup({ onResolve, onLoad }) {
    const isFrom = (importer, file) => importer.endsWith(join("@actions", file));
    onResolve({ filter: /^\.\/(oidc-)?utils\.js$/ }, ({ path, importer, resolveDir }) => {
      const file = join(resolveDir, path);
      if (isFrom(importer, "github/lib/github.js")) return { path: file, sideEffects: false };
      if (isFrom(importer, "core/lib/core.js") && path.includes("oidc"))
        return { path, namespace: "on-call", pluginData: resolveDir };
      return undefined;
    });
    // The cache library keeps all of @actions/core in the bundle, so this part is put off until it is called.
    onLoad({ filter: /./, namespace: "on-call" }, ({ path, pluginData }) => ({
      contents: `export const OidcClient = { getIDToken: async (aud) => (await import("${path}")).OidcClient.getIDToken(aud) };`,
      resolveDir: pluginData,
    }));
  },
};

/** Node parses all that `mcp` imports before it can answer, and about half of that would be these two unused parts. */
const lightMcp = {
  name: "light-mcp",
  setup({ onResolve, onLoad }) {
    // The SDK's smaller validator, in place of Ajv. It checks only forms, which our servers never ask a user to fill.
    onResolve({ filter: /^@modelcontextprotocol\/server\/_shims$/ }, ({ path }) => ({ path, namespace: "mcp-shims" }));
    onLoad({ filter: /./, namespace: "mcp-shims" }, () => ({
      contents: `export { CfWorkerJsonSchemaValidator as DefaultJsonSchemaValidator } from "@modelcontextprotocol/server/validators/cf-worker";
        export const process = globalThis.process;`,
      resolveDir: ".",
    }));
    // Zod's messages in other languages.
    onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    }));
  },
};

/**
 * esbuild makes a chunk for each set of entries that share code, which would cut `status` into dozens of files, and
 * Node pays for each. When every lazy part of ours imports all that `status` needs, that code stays in one piece.
 */
const wholeStatus = {
  name: "whole-status",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\..*\.ts$/ }, ({ path, kind, resolveDir }) =>
      kind === "dynamic-import" ? { path: relative(".", join(resolveDir, path)), namespace: "lazy" } : undefined,
    );
    onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({
      contents: `import "./src/cli/commands/status.ts"; export * from ${JSON.stringify(`./${path}`)};`,
      resolveDir: ".",
    }));
  },
};

const forNode = {
  metafile: true,
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  platform: "node",
  target: "node20",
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
const mcpApart = {
  name: "mcp-apart",
  setup({ onResolve }) {
    const path = `./${basename(Object.keys(mcp.metafile.outputs)[0])}`;
    onResolve({ filter: /\/mcp\/serve-tools\.ts$/ }, () => ({ path, external: true }));
  },
};

const program = await build({
  ...forNode,
  entryPoints: {
    cli: "src/cli/main.ts",
    action: "src/action/main.ts",
    post: "src/action/post.ts",
    index: "src/index.ts",
  },
  chunkNames: "chunks/[name]-[hash]",
  splitting: true,
  plugins: [lightToolkit, lightMcp, mcpApart, wholeStatus],
  // Bundled CommonJS libraries require Node's own modules.
  banner: { js: 'import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);' },
});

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
await writeSchemas(join(outdir, "schemas"));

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
writeFileSync(join(outdir, "package.json"), '{ "type": "module" }\n');
