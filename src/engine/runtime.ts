import type { Model } from "../agent/models/model.ts";
import type { Session } from "../agent/session.ts";
import type { Tool } from "../agent/tool.ts";
import type { Bot } from "../core/definitions.ts";
import type { Fact, JobEnded } from "../core/facts.ts";
import type { RefUpdate } from "../core/git-terms.ts";
import type { Effect, Runner } from "../core/plan.ts";
import type { Job } from "../core/records.ts";
import type { Forge } from "../github/forge.ts";
import type { SecretFilter } from "../secrets/secret-filter.ts";
import type { Repository } from "../store/repository.ts";
import type { ReadSnapshot, Snapshot } from "../store/snapshot.ts";
import type { Machine } from "../workspace/shell/shell.ts";
import type { Workspaces } from "../workspace/workspaces.ts";
import type { Agent, Conclusion, Desk } from "./agents/desk.ts";
import type { Tracer } from "./tracing/tracer.ts";

/** What a tick runs on. The Action, the CLI and a dry run each put one together. */
export interface Runtime {
  repository: Repository;
  read: ReadSnapshot;
  world: World;
  filter: SecretFilter;
  now(): string;
  runner: Omit<Runner, "takes" | "accepts"> & {
    /** `one` hands the rest on, unless the settings say `handoff: inline`. */
    takes: "none" | "one" | "all";
    accepts?(job: Job, snapshot: Snapshot): boolean;
  };
  /** Once aborted, running jobs stop and no more are claimed. */
  signal: AbortSignal;
  /** Its commits start no workflow on GitHub, unless they leave one something to do. */
  skipsCi?: boolean;
  /** Where results wait until they have landed, so that a failed push loses no paid work. */
  resultsFolder?: string;
  onProgress(progress: Progress): void;
}

/** Everything outside the state. */
export interface World {
  tracer?: Tracer;
  observe(snapshot: Snapshot): Promise<{ facts: Fact[]; failures: string[] }>;
  act(effect: Effect, snapshot: Snapshot): Promise<Fact[]>;
  /** It never throws: whatever goes wrong is the job's result. A dry run gives none, nor a server, which keeps it. */
  work(job: Job, snapshot: Snapshot, submit: Submit): Promise<JobEnded | undefined>;
  /** Mends a result whose work branch has moved or was refused. */
  rescue(result: JobEnded & { update: RefUpdate }, how: Rescue): Promise<JobEnded>;
}

/** Commits facts at once, and gives the state that came of them. */
export type Submit = (facts: Fact[]) => Promise<Snapshot>;

export type Rescue = { kind: "raced" } | { kind: "refused" } | { kind: "give-up"; reason: string };

/** What the real world is made of. */
export interface Surroundings
  extends Pick<Runtime, "repository" | "read" | "filter" | "now" | "signal" | "onProgress"> {
  env: NodeJS.ProcessEnv;
  workspaces(): Promise<Workspaces>;
  /** `toolsDir` is where coding engines are installed. */
  machine(): Promise<Machine & { toolsDir: string }>;
  /** Set when the definitions are a real folder, from which custom tools can be imported. */
  definitionsFolder?: { dir: string };
  /** A model that the embedding program gives, in place of the one that the files name. */
  modelFor?(bot: Bot): Promise<Model | undefined>;
  /** How long a finished child can be followed up. Left out, a day. */
  childLifeMs?: number;
  loop?: Pick<Session<never>, "wrapUpMs" | "retries">;
  /** Turns the tools that a bot was granted into those that another product's prompts expect. */
  adaptTools?(tools: Tool<Conclusion>[], desk: Desk, agent: Agent): Promise<Tool<Conclusion>[]>;
  /** Hands a message to a conversation that this process holds. */
  tell?(conversation: string, text: string): Promise<void>;
  forge?: Forge;
  /** Set when the environment names a collector of spans. */
  tracer?: Tracer;
  /** Whether the repository is on GitHub, with or without a token to reach it. */
  onGitHub: boolean;
  /** The issue or pull request that an event named. */
  thread?: number;
  /** The run was woken for nothing in particular, so nobody waits for it, and the next may be hours away. */
  isSweep?: boolean;
  /** What an aborted `signal` means: a person cancelled the run, or will start it again. */
  stoppedAs: "cancelled" | "interrupted";
}

export type Progress =
  | { kind: "commit"; lines: string[] }
  | { kind: "job"; job: string; text: string }
  | { kind: "said"; job: string; text: string }
  | { kind: "warning"; text: string };
