import { join, relative } from "node:path";

/**
 * Whatever loads one of a group's `files` goes on to need most of the others. `follows` matches other lazy parts that
 * may as well load it. Each group takes in those before it.
 */
const GROUPS = [
  { files: ["src/cli/commands/status.ts"], follows: /./ },
  {
    files: [
      "src/engine/tick.ts",
      "src/engine/open-local.ts",
      "src/files/read-file.ts",
      "src/files/edit-document.ts",
      "src/files/fit-record.ts",
      "src/secrets/key-shapes.ts",
    ],
    // All but what only reads, and is called often.
    follows: /^(?!.*\/(main|run-cli|status|todo-list|project-list|flow-read|mcp|schedules|cron|create-filter)\.ts$)/,
  },
  {
    files: ["src/engine/jobs/run-bot.ts", "src/workspace/git-workspaces.ts"],
    follows: /^src\/(agent\/(engines|extensions)|engine\/tools|sandbox|workspace\/shell)\//,
  },
];

/**
 * esbuild makes a chunk for each set of entries that share code, which would cut one command into sixty files, and
 * Node pays for each. When every entry that reaches a group imports all of it, the group stays in one piece.
 * `inputs` is the import graph, from the metafile of a build without this plugin.
 */
export function groupChunks(inputs) {
  function companionsOf(entry) {
    const reached = new Set([entry]);
    for (const file of reached) {
      for (const { path, kind, external } of inputs[file].imports) {
        if (!external && kind !== "dynamic-import") reached.add(path);
      }
    }
    const last = GROUPS.findLastIndex(
      ({ files, follows }) => follows.test(entry) || files.some((file) => reached.has(file)),
    );
    return GROUPS.slice(0, last + 1).flatMap(({ files }) => files);
  }

  return {
    name: "group-chunks",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^\..*\.ts$/ }, ({ path, kind, resolveDir }) =>
        kind === "dynamic-import" || (kind === "entry-point" && /(action\/main|run-cli)\.ts$/.test(path))
          ? { path: relative(".", join(resolveDir, path)), namespace: "grouped" }
          : undefined,
      );
      onLoad({ filter: /./, namespace: "grouped" }, ({ path }) => {
        const imports = companionsOf(path).map((file) => `import "./${file}";`);
        return { contents: `${imports.join("")} export * from "./${path}";`, resolveDir: "." };
      });
    },
  };
}
