import type { GRAPH } from "./nodes/graph.ts";
import type { Schedule } from "./records.ts";
import type { Channel } from "./target.ts";

/** What people define: the settings, the bots, the workflows and the skills. */
export interface Definitions {
  settings: Settings;
  bots: ReadonlyMap<string, Bot>;
  workflows: ReadonlyMap<string, Workflow>;
  skills: ReadonlyMap<string, Skill>;
  /** Of the files that they were read from. */
  digest?: string;
}

export interface Settings {
  /** `provider:model`. Left out, the provider whose key is set picks it. */
  model?: string;
  providers: Record<string, { baseUrl?: string; apiKeyEnv?: string }>;
  /** Facts about a model that the price list lacks, by `provider:model`. Prices are dollars for a million tokens. */
  models: Record<string, { inputPrice?: number; outputPrice?: number; contextWindow?: number }>;
  /** The folder of the bots, workflows, prompts, skills and tools: `definitions` in the file. */
  home: string;
  state: { branch?: string; path: string };
  handoff: "dispatch" | "inline";
  /** GitHub logins, in lower case. Empty means anyone with write access. */
  approvers: string[];
  limits: Limits;
  setup?: Command;
  check?: Command;
  sandbox: { kind: "none" } | { kind: "isolated"; hosts: string[] };
  /** The bot that people talk to. */
  leader: string;
  /** Folders of other products' agent files, from the repository's root. */
  botFolders: string[];
  mcpServers: Record<string, McpServer>;
  /** Whether stored transcripts hold the results of custom and MCP tools. */
  keepToolResults: boolean;
  channels: Partial<Record<Channel, ChannelSettings>>;
  schedules: Schedule[];
  /** Present while any entry of `schedules` has errors. */
  brokenSchedules?: BrokenSchedule[];
}

export interface BrokenSchedule {
  /** Where that much of it can be read. */
  id?: string;
  line: number;
}

export interface ChannelSettings {
  /** Where a message goes that names no other place. */
  target?: string;
  /** More places that bots may deliver to. */
  otherTargets: string[];
  /** Whether `target` is told when a gate opens. */
  gates: boolean;
  tokenEnv?: string;
  baseUrl?: string;
}

/** `env` and `tokenEnv` are names of environment variables. */
export type McpServer =
  { kind: "stdio"; command: string; args: string[]; env: string[] } | { kind: "http"; url: string; tokenEnv?: string };

export interface Limits extends JobLimits {
  parallelJobs: number;
  attempts: number;
  usdPerProject: number;
  usdPerDay: number;
  spawnDepth: number;
  /** The children in one job's whole tree. */
  spawns: number;
  /** The schedules that bots may keep, between them. */
  botSchedules: number;
}

export interface JobLimits {
  turns: number;
  timeoutMs: number;
  usdPerJob: number;
  /** The cap for a model with no known price. */
  tokensPerJob: number;
}

export interface Command {
  run: string;
  /** Names of environment variables that the command may see. */
  secrets: string[];
  hosts: string[];
}

export const ENGINE_NAMES = ["claude-code", "codex", "copilot"] as const;
export type EngineName = (typeof ENGINE_NAMES)[number];

export interface Bot {
  /** `handle` or `group/handle`. */
  id: string;
  file: string;
  name: string;
  description: string;
  prompt: string;
  /** Names of fragments in bots/prompts/. */
  include: string[];
  model?: string;
  engine?: EngineName;
  temperature?: number;
  /** Canonical names, with groups expanded. */
  tools: string[];
  /** Custom and MCP tools that it may not have, even where `tools` names their server. */
  withheld?: string[];
  /** Globs. Left out, anything that is not protected. */
  write?: string[];
  limits: Partial<JobLimits>;
}

/** Its instructions stay in its file until a bot loads them. */
export interface Skill {
  /** The name of its folder. */
  id: string;
  file: string;
  name: string;
  description: string;
}

export interface Workflow {
  /** The file's name, which is what a project's `workflow` refers to. */
  id: string;
  file: string;
  name: string;
  description?: string;
  /** What starts it. `workflow` is another's id, or `any` for every other. */
  on?: { event: ProjectEvent; workflow: string; line: number }[];
  /** An event starts no second project while one is under way. */
  single?: boolean;
  start: string;
  nodes: ReadonlyMap<string, WorkflowNode>;
}

export const ANY_WORKFLOW = "any";
export const PROJECT_EVENTS = ["finished", "failed", "blocked", "cancelled"] as const;
export type ProjectEvent = (typeof PROJECT_EVENTS)[number];

export type WorkflowNode = Parameters<(typeof GRAPH)[keyof typeof GRAPH]["exits"]>[0];
