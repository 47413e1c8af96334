import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["test/stress/*.stress.ts"], testTimeout: 1_500_000, maxConcurrency: 3, fileParallelism: false },
});
