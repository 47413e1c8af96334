import type { RefUpdate } from "../../../src/core/git-terms.ts";
import type { Tree } from "../world/remote.ts";
import type { Run, Sim } from "../world/sim.ts";

/** What the checks may look at: the files, GitHub and the clock. */
export interface Case extends Pick<Sim, "clock" | "scenario" | "remote" | "github" | "count" | "tell"> {
  violate(guarantee: string, detail: string): void;
}

/** A runner's push that moved the state. */
export interface Push {
  run: Run;
  before: Tree;
  after: Tree;
  paths: string[];
  updates: RefUpdate[];
}
