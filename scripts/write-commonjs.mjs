import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { transform } from "esbuild";

/**
 * Node starts CommonJS sooner: its loader for ES modules has to be loaded itself, and evaluates all that a built-in
 * module would put off. esbuild splits only ES modules, so each of its chunks is converted afterwards.
 * Without `keepImports`, no `import()` is left: see src/cli/start/. It gives the files' code.
 */
export function writeCommonJs(outputFiles, { keepImports = false } = {}) {
  return Promise.all(
    outputFiles.map(async ({ path, text }) => {
      const source = text
        .replace(/\bimport\(("\.{1,2}\/[^"]+")\)/g, "(async()=>require($1))()")
        .replaceAll("import.meta.url", 'require("node:url").pathToFileURL(__filename).href');
      const { code } = await transform(source, {
        format: "cjs",
        platform: "node",
        target: "node24",
        minify: true,
        supported: { "dynamic-import": keepImports },
        define: { "import.meta.dirname": "__dirname", "import.meta.filename": "__filename" },
        logOverride: { "empty-import-meta": "error" },
      });
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, code, { mode: code.startsWith("#!") ? 0o755 : 0o644 });
      return code;
    }),
  );
}
