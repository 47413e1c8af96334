import { defineConfig } from "vitest/config";

/** Each takes whole projects through many runs of the CLI or the Action. `npm run test:long` has them. */
const LONG = [
  "action/{crashes,events,failures,lifecycle}",
  "channels/{events,outbox}",
  "chat/{github,terminal}",
  "cli/{bounds,checkout,dry-run,every-command,hand-edits,mishaps}",
  "delegation/{action,bounds,children,commands,retries}",
  "engineering/*",
  "engines/real-engines",
  "github/{between-gates,gates,load,pushes}",
  "install/trials",
  "server/beside-action",
  "setup/uninstall",
  "steps/corpus",
  "todos/{dispatch,hosted}",
  "workspace/shell/package-managers",
].map((files) => `test/${files}.test.ts`);

/** A limit only ends a test that hangs, so it is several times what the longest takes on two busy cores. */
const usual = { testTimeout: 300_000, hookTimeout: 300_000, setupFiles: ["test/support/clear-of-midnight.ts"] };

export default defineConfig({
  test: {
    // A worker mostly waits for the processes that it starts, so none of the cores is kept for Vitest itself.
    maxWorkers: "100%",
    projects: [
      { test: { ...usual, name: "quick", include: ["test/**/*.test.ts"], exclude: LONG } },
      { test: { ...usual, name: "long", include: LONG } },
    ],
  },
});
