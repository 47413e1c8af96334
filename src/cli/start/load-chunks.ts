import { createRequire } from "node:module";
import { Script } from "node:vm";
import type { BytecodeCache } from "./bytecode-cache.ts";

const { readFileSync } = process.getBuiltinModule("node:fs");

/**
 * Loads the bundle's chunks with the bytecode of earlier runs. Node's own compile cache is made before a module runs, so
 * it lacks the functions, which V8 compiles at their first call and which are most of the cost.
 */
export function chunkLoader(folder: string, cache: BytecodeCache) {
  const loadByNode = createRequire(`${folder}/`);
  const modules = new Map<string, { exports: unknown }>();
  const scripts = new Map<string, Script>();

  function load(path: string): unknown {
    if (!path.startsWith("./")) return loadByNode(path);
    const name = path.slice(2);
    const known = modules.get(name);
    if (known) return known.exports;
    const filename = `${folder}/${name}`;
    const source = `(function(module,exports,require,__filename,__dirname){${readFileSync(filename, "utf8")}\n})`;
    const script = new Script(source, { filename, cachedData: cache.read(name) });
    const module = { exports: {} };
    modules.set(name, module);
    scripts.set(name, script);
    script.runInThisContext()(module, module.exports, load, filename, folder);
    return module.exports;
  }

  return { load, scripts };
}
