// esbuild plugins that keep what Forgeline never uses out of what it loads.
import { join } from "node:path";

/** Both toolkit packages import an HTTP client of their own, of over 400 kB, for functions that Forgeline never calls. */
export const lightToolkit = {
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
export const lightMcp = {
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

/** The lock opens no file, so it has no use for a library that retries opening them, and takes long to patch node:fs. */
export const lightLock = {
  name: "light-lock",
  setup({ onResolve }) {
    onResolve({ filter: /^graceful-fs$/ }, ({ importer }) =>
      importer.includes("proper-lockfile") ? { path: "node:fs", external: true } : undefined,
    );
  },
};

/** gray-matter brings an old YAML parser and an engine that runs JavaScript. It is always given others in their place. */
export const lightMatter = {
  name: "light-matter",
  setup({ onLoad }) {
    onLoad({ filter: /gray-matter[\\/]lib[\\/]engines\.js$/ }, () => ({ contents: "module.exports = {};" }));
  },
};

/** Loading node:crypto takes a twentieth of the time of `status`, which seldom hashes anything. */
export const lateHashing = {
  name: "late-hashing",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:crypto$/ }, ({ path, importer }) =>
      importer.includes(join("src", "core")) ? { path, namespace: "late" } : undefined,
    );
    onLoad({ filter: /./, namespace: "late" }, () => ({
      contents: 'export const createHash = (name) => process.getBuiltinModule("node:crypto").createHash(name);',
    }));
  },
};
