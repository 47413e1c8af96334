import { defineConfig } from "vitest/config";

export default defineConfig({ test: { include: ["test/format/write-fixture.ts"], testTimeout: 600_000 } });
