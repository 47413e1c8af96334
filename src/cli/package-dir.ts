import { fileURLToPath } from "node:url";

/** The folder that holds bots/, templates/ and dist/. Both src/cli/ and dist/chunks/ are two levels below it. */
export const PACKAGE_DIR = fileURLToPath(new URL("../..", import.meta.url));
