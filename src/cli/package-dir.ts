import { join } from "node:path";

/** The folder that holds bots/, templates/ and dist/. Both src/cli/ and dist/chunks/ are two levels below it. */
export const PACKAGE_DIR = join(import.meta.dirname, "../..");
