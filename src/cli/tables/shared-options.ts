import type { Option } from "../command.ts";

const local: Option = { help: "Use the local branches in place of origin's, to try things out" };

/** The options of every command that writes, and of every one that only reads. */
export const writes = { local };
export const reads = { fetch: { help: "Fetch first. Without it, no network is used" }, local };
