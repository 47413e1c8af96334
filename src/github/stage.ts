import type { Snapshot } from "../store/snapshot.ts";
import type { Forge } from "./forge.ts";

/** GitHub, and the state that it is held against. */
export interface Stage {
  forge: Forge;
  snapshot: Snapshot;
  defaultBranch: string;
}
