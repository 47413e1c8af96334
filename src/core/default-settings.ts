import type { Settings } from "./definitions.ts";
import { BOTS_FOLDER } from "./layout.ts";

/** The providers that need no entry in the settings. */
export const BUILT_IN_PROVIDERS = ["anthropic", "openai", "google", "openrouter", "scripted"];

export const DEFAULT_SETTINGS: Settings = {
  providers: {},
  models: {},
  home: BOTS_FOLDER,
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
    spawnDepth: 3,
    spawns: 10,
    botSchedules: 20,
  },
  sandbox: { kind: "isolated", hosts: [] },
  leader: "forge-chat",
  botFolders: [],
  mcpServers: {},
  keepToolResults: false,
  channels: {},
  schedules: [],
};
