import type { Settings } from "./definitions.ts";

export const DEFAULT_SETTINGS: Settings = {
  providers: {},
  models: {},
  state: { path: "projects" },
  handoff: "dispatch",
  approvers: [],
  limits: {
    parallelJobs: 4,
    attempts: 3,
    turns: 50,
    timeoutMs: 30 * 60_000,
    usdPerJob: 3,
    tokensPerJob: 2_000_000,
    usdPerProject: 25,
    usdPerDay: 30,
  },
  sandbox: { kind: "isolated", hosts: [] },
};
