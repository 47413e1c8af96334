import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { transform } from "esbuild";

/**
 * Node starts CommonJS sooner: its loader for ES modules has to be loaded itself, and evaluates all that a built-in
 * module would put off. esbuild splits only ES modules, so each of its chunks is converted afterwards.
 */
export async function writeCommonJs(outputFiles) {
  await Promise.all(
    outputFiles.map(async ({ path, text }) => {
      // Only imports of chunks. A user's own tools are ES modules.
      const source = text
        .replace(/\bimport\(("\.{1,2}\/[^"]+")\)/g, "(async()=>require($1))()")
        .replaceAll("import.meta.url", 'require("node:url").pathToFileURL(__filename).href');
      const { code } = await transform(source, {
        format: "cjs",
        platform: "node",
        target: "node24",
        minify: true,
        define: { "import.meta.dirname": "__dirname", "import.meta.filename": "__filename" },
        logOverride: { "empty-import-meta": "error" },
      });
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, code, { mode: code.startsWith("#!") ? 0o755 : 0o644 });
    }),
  );
}
